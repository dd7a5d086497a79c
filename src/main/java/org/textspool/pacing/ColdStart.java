package org.textspool.pacing;

/**
 * A request is slow to leave a new JVM or to open a connection, and the next ones would bunch up
 * behind it. So under a rate it goes alone, and the rate counts from its reply.
 */
final class ColdStart {
  private static final long LONGEST_WAIT = 1_000_000_000;
  private static final long COOLS_AFTER = 4_000_000_000L;

  private boolean cold = true;
  private long lastIssued;

  long waitAt(long now, int inFlight) {
    return cold && inFlight == 1 ? Math.max(0, lastIssued + LONGEST_WAIT - now) : 0;
  }

  void issued(long now, long gap, int othersInFlight) {
    cold |= othersInFlight == 0 && now - lastIssued > COOLS_AFTER + gap;
    lastIssued = now;
  }

  /** Returns whether the next request must wait a whole gap after this reply. */
  boolean answered() {
    boolean wasCold = cold;
    cold = false;
    return wasCold;
  }
}
