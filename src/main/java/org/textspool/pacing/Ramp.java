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

  /**
   * A refusal takes some milliseconds to come back, and all that leaves meanwhile is refused too.
   * So for these requests, the pace stays in proportion to what the gateway has taken.
   */
  private static final int CAREFUL_REQUESTS = 300;

  private static final long CAREFUL_GROWTH = 100_000_000;
  private static final int HEAD_START = 24;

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
    length = 2L * workers + CAREFUL_REQUESTS;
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
    return Math.max(growthTime / issued, CAREFUL_GROWTH / (issued + HEAD_START));
  }
}
