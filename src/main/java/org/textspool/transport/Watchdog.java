package org.textspool.transport;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Cuts off attempts that outlast the time-out. All have the same one, so a new attempt never ends
 * before the thread next wakes, and need not wake it.
 */
final class Watchdog implements AutoCloseable {
  private final Set<RequestContext> inFlight = ConcurrentHashMap.newKeySet();
  private final long timeoutNanos;
  private final Thread thread = new Thread(this::patrol, "textspool-timeout");

  Watchdog(Duration timeout) {
    timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
    thread.setDaemon(true);
    thread.start();
  }

  void add(RequestContext attempt) {
    inFlight.add(attempt);
  }

  void remove(RequestContext attempt) {
    inFlight.remove(attempt);
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void patrol() {
    try {
      while (true) {
        long sleep = timeoutNanos;
        for (RequestContext attempt : inFlight) {
          long left = timeoutNanos - (System.nanoTime() - attempt.startedNanos());
          if (left <= 0) {
            attempt.timeOut();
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
