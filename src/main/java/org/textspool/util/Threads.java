package org.textspool.util;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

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

  /** Does the work in so many threads, of which this is one. After a failure none begins more. */
  public static <T> void forEach(List<T> items, int threads, IOConsumer<T> work)
      throws IOException {
    Queue<T> left = new ConcurrentLinkedQueue<>(items);
    Runnable share =
        () -> {
          try {
            for (T item = left.poll(); item != null; item = left.poll()) {
              Uncheck.accept(work, item);
            }
          } finally {
            left.clear();
          }
        };
    CompletableFuture<?>[] all = new CompletableFuture<?>[threads];
    for (int i = threads - 1; i >= 0; i--) {
      all[i] =
          CompletableFuture.runAsync(
              share, i == 0 ? Runnable::run : task -> named("files").newThread(task).start());
    }
    try {
      CompletableFuture.allOf(all).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException failure) {
        throw failure.getCause();
      }
      throw e.getCause() instanceof RuntimeException bug ? bug : e;
    }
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
