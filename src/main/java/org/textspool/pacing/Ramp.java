package org.textspool.pacing;

/**
 * Brings the pool in by ever shorter gaps, so that a low limit refuses one request and not a whole
 * round. It takes a few round trips, and at most a second if no reply comes.
 */
final class Ramp {
  /** The first request is slow to leave a new JVM, and the next ones would bunch up behind it. */
  private static final long WAIT_FOR_FIRST_REPLY = 400_000_000;

  private static final long LONGEST_CLIMB = 600_000_000;

  /** A thread cannot sleep as briefly as the last gaps, so this much lateness is made good. */
  private static final long CATCH_UP = 500_000;

  /** A low limit is met within the first requests, so their gaps let a refusal come back. */
  private static final int CAREFUL_REQUESTS = 24;

  private static final long CAREFUL_GROWTH = 20_000_000;

  private final int workers;
  private long length;
  private long issued;
  private long last;
  private boolean answered;

  /** The time in which the pace grows by a factor of e: the quickest round trip, or less. */
  private long growthTime;

  Ramp(int workers) {
    this.workers = workers;
  }

  void start() {
    length = 2L * workers;
    issued = 0;
    answered = false;
    growthTime = (long) (LONGEST_CLIMB / (1 + Math.log(workers)));
  }

  /** Where a safe pace is known, only the first request needs to go alone. */
  void skipClimb() {
    length = Math.min(length, 2);
  }

  long waitAt(long now) {
    return issued == 0 || issued >= length ? 0 : Math.max(0, last + gap() - now);
  }

  void issued(long now) {
    if (issued < length) {
      last = issued == 0 ? now : now - Math.min(CATCH_UP, now - last - gap());
      issued++;
    }
  }

  void answered() {
    answered = true;
  }

  void taken(long roundTrip) {
    growthTime = Math.min(growthTime, roundTrip);
  }

  private long gap() {
    if (issued == 1) {
      return answered ? 0 : WAIT_FOR_FIRST_REPLY;
    }
    return (issued < CAREFUL_REQUESTS ? Math.max(growthTime, CAREFUL_GROWTH) : growthTime) / issued;
  }
}
