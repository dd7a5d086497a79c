package org.textspool.pacing;

/** Keeps a stated rate. Times are nanoseconds of a monotonic clock. One caller at a time. */
public interface Limiter {
  Limiter UNLIMITED = (now, cost) -> 0;

  /** Takes the cost and returns zero, or takes nothing and returns how long to wait. */
  long tryTake(long now, int cost);

  /** How long a successor must wait, so that the rate holds from one run into the next. */
  default long quietFor(long now) {
    return 0;
  }
}
