package org.textspool.pacing;

import org.jspecify.annotations.Nullable;

/**
 * A request is slow to leave a new JVM or to open a connection, and the next ones would bunch up
 * behind it. So under a stated rate it goes alone, and the rate counts from its reply.
 */
final class ColdStart {
  private static final long LONGEST_WAIT = 1_000_000_000;
  private static final long COOLS_AFTER = 4_000_000_000L;

  private final @Nullable Rate rate;
  private boolean cold;
  private long lastIssued;

  ColdStart(@Nullable Rate rate) {
    this.rate = rate;
    this.cold = rate != null;
  }

  long waitAt(long now, int inFlight) {
    return cold && inFlight == 1 ? Math.max(0, lastIssued + LONGEST_WAIT - now) : 0;
  }

  void issued(Permit permit, int othersInFlight) {
    if (rate != null && othersInFlight == 0) {
      cold |= permit.issued() - lastIssued > COOLS_AFTER + rate.timeFor(permit.cost()).toNanos();
    }
    lastIssued = permit.issued();
  }

  /** Returns how long the next request must wait after this reply. */
  long answered(Permit permit) {
    long wait = cold && rate != null ? rate.timeFor(permit.cost()).toNanos() : 0;
    cold = false;
    return wait;
  }
}
