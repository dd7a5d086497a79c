package org.textspool.pacing;

/** Spaces requests at the moment when they leave, which can be well after their permits. */
final class Departures {
  /** Within the margin that {@link Rate#window} leaves, so that ordinary jitter costs no wait. */
  private static final long TOLERANCE = 15_000_000;

  private boolean started;
  private long next;

  /** Counts a departure and returns zero, or returns how long to wait. */
  long tryLeave(long now, long gap) {
    long early = started ? next - now : 0;
    if (early > TOLERANCE) {
      return early - TOLERANCE;
    }
    next = now + Math.max(0, early) + gap;
    started = true;
    return 0;
  }
}
