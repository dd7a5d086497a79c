package org.textspool.pacing;

import org.jspecify.annotations.Nullable;

/** Spaces requests at the moment when they leave, which can be well after their permits. */
final class Departures {
  /** So that ordinary jitter costs no wait. */
  private static final long TOLERANCE = 12_000_000;

  /** The tolerance must not eat into the margin of a stated rate. */
  private final @Nullable SlidingCount stated;

  private final @Nullable LateArrivals lateArrivals;
  private boolean started;
  private long next;

  Departures(@Nullable Rate rate) {
    lateArrivals = rate == null ? null : new LateArrivals(rate);
    if (rate == null) {
      stated = null;
    } else {
      long margin = rate.window().minus(rate.per()).toNanos();
      stated = new SlidingCount(rate.count(), rate.window().toNanos() - margin / 10);
    }
  }

  void taken(long left, long now) {
    if (lateArrivals != null) {
      lateArrivals.answered(left, now);
    }
  }

  /** Counts a departure and returns zero, or returns how long to wait. */
  long tryLeave(long now, int cost, long gap) {
    long early = started ? next - now : 0;
    long wait = Math.max(early - TOLERANCE, stated == null ? 0 : stated.waitAt(now, cost));
    wait = Math.max(wait, lateArrivals == null ? 0 : lateArrivals.waitAt(now));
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
