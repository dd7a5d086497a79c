package org.textspool.transport;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Cuts off attempts that outlast the time-out. All have the same one, so a new attempt never ends
 * before the thread next wakes, and need not wake it.
 */
final class Watchdog implements AutoCloseable {
  private final Map<RequestContext, Long> startNanos = new ConcurrentHashMap<>();
  private final long timeoutNanos;
  private final Thread thread = new Thread(this::run, "textspool-timeout");

  Watchdog(Duration timeout) {
    timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
    thread.setDaemon(true);
    thread.start();
  }

  void add(RequestContext attempt) {
    startNanos.put(attempt, System.nanoTime());
  }

  void remove(RequestContext attempt) {
    startNanos.remove(attempt);
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run() {
    try {
      while (true) {
        long sleep = timeoutNanos;
        for (Map.Entry<RequestContext, Long> attempt : startNanos.entrySet()) {
          long left = timeoutNanos - (System.nanoTime() - attempt.getValue());
          if (left <= 0) {
            attempt.getKey().timeOut();
          } else {
            sleep = Math.min(sleep, left);
          }
        }
        TimeUnit.NANOSECONDS.sleep(sleep);
      }
    } catch (InterruptedException e) {
      // Closed.
    }
  }
}
