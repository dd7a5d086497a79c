package org.textspool.pacing;

/** Keeps a stated rate. Times are nanoseconds of a monotonic clock. One caller at a time. */
public interface Limiter {
  Limiter UNLIMITED = (now, cost) -> 0;

  /** The moment that one request was given. */
  interface Slot {
    Slot NOW = now -> 0;

    /** Zero if it may leave now, and otherwise how long to wait before asking again. */
    long waitAt(long now);
  }

  /** Takes the cost and returns zero, or takes nothing and returns how long to wait. */
  long tryTake(long now, int cost);

  /** When the request may leave whose cost was taken last. */
  default Slot lastTaken() {
    return Slot.NOW;
  }

  /** How long a successor must wait, so that the rate holds from one run into the next. */
  default long quietFor(long now) {
    return 0;
  }
}
