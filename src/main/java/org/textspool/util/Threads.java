package org.textspool.util;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Background threads that have a name, and do not keep the JVM alive. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory named(String job) {
    return task -> {
      Thread thread = new Thread(task, "textspool-" + job);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Lets the running tasks finish. It interrupts none, since that would close their files. */
  public static void finish(ExecutorService threads) {
    threads.shutdown();
    try {
      threads.awaitTermination(1, TimeUnit.DAYS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
