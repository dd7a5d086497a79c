package org.textspool.pacing;

import org.jspecify.annotations.Nullable;

/** Spaces requests at the moment when they leave, which can be well after their permits. */
final class Departures {
  /** So that ordinary jitter costs no wait. Half applies where no count guards the window. */
  private static final long TOLERANCE = 12_000_000;

  private static final long TOLERANCE_IN_RAMP = 1_000_000;

  /** The tolerance must not eat into the margin of a stated rate. */
  private final @Nullable SlidingCount stated;

  private final LateArrivals lateArrivals;
  private boolean started;
  private long next;

  Departures(@Nullable Rate rate) {
    lateArrivals = new LateArrivals(rate == null ? 1_000_000_000 : rate.per().toNanos());
    if (rate == null) {
      stated = null;
    } else {
      long margin = rate.window().minus(rate.per()).toNanos();
      stated = new SlidingCount(rate.count(), rate.window().toNanos() - margin / 10);
    }
  }

  void taken(long left, long now) {
    lateArrivals.answered(left, now);
  }

  /** Counts a departure and returns zero, or returns how long to wait. */
  long tryLeave(long now, int cost, long gap, boolean ramping) {
    long early = started ? next - now : 0;
    long tolerance = ramping ? TOLERANCE_IN_RAMP : stated == null ? TOLERANCE / 2 : TOLERANCE;
    long wait = Math.max(early - tolerance, stated == null ? 0 : stated.waitAt(now, cost));
    wait = Math.max(wait, lateArrivals.waitAt(now));
    if (wait > 0) {
      return wait;
    }
    if (stated != null) {
      stated.add(now, cost);
    }
    next = now + Math.max(0, early) + gap;
    started = true;
    return 0;
  }
}
