package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.textspool.util.Threads;

/** What a sender does at intervals beside sending. */
final class Tasks {
  private final ScheduledExecutorService threads;
  private final Consumer<Throwable> failed;

  /**
   * @param count a thread for each task, so that no slow disk or blocked console delays the
   *     heartbeat
   */
  Tasks(int count, Consumer<Throwable> failed) {
    threads = Executors.newScheduledThreadPool(count, Threads.named("upkeep"));
    this.failed = failed;
  }

  void every(Duration period, IORunnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (IOException | RuntimeException | Error e) {
            failed.accept(e);
          }
        };
    Future<?> unused =
        threads.scheduleWithFixedDelay(guarded, 0, period.toMillis(), TimeUnit.MILLISECONDS);
  }

  boolean isFinishing() {
    return threads.isShutdown();
  }

  void finish() {
    Threads.finish(threads);
  }
}
