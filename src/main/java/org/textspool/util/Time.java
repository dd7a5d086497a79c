package org.textspool.util;

import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/** The wall clock for schedules, a monotonic one for pacing, and waiting on them. */
public interface Time {
  Time SYSTEM = Clock::systemUTC;

  Clock clock();

  default Instant now() {
    return clock().instant();
  }

  default long nanos() {
    return System.nanoTime();
  }

  default void sleep(long nanos) {
    LockSupport.parkNanos(nanos);
  }

  /**
   * Waits for a signal.
   *
   * @param due by this clock, where nothing but time is waited for; else {@link Long#MAX_VALUE}
   * @param patience the longest that the caller is kept
   */
  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  default void await(Condition signal, long due, long patience) throws InterruptedException {
    long unused = signal.awaitNanos(Math.min(due, patience));
  }
}
