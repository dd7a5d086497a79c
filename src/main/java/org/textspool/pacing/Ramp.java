package org.textspool.pacing;

/**
 * Brings the pool in by ever shorter gaps, so that a low limit refuses a request or two and not a
 * whole round. After the first reply, 64 workers are in within about 0.1 s.
 */
final class Ramp {
  /**
   * Requests are slow to leave a new JVM, and more would bunch up behind the first. So only these
   * go before a reply has come. There are two in case one reply is slow.
   */
  private static final int SCOUTS = 2;

  /** The longest that the rest wait for that reply. */
  private static final long COLD_FOR = 400_000_000;

  private static final long BETWEEN_SCOUTS = 60_000_000;

  /** All that leaves while a refusal is on its way back is refused too, so the gaps only shrink. */
  private static final long FIRST_GAP = 22_000_000;

  /** Less for a pool so large that it would not be in within a second. */
  private static final long LEAST_GAP = 550_000;

  /** A thread cannot sleep as briefly as the last gaps, so this much lateness is made good. */
  private static final long CATCH_UP = 500_000;

  private final int workers;
  private long length;
  private long issued;
  private long last;
  private boolean answered;

  Ramp(int workers) {
    this.workers = workers;
  }

  void start() {
    length = workers <= SCOUTS ? workers : 2L * workers + 300;
    issued = 0;
    answered = false;
  }

  void stop() {
    length = 0;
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

  private long gap() {
    if (issued <= SCOUTS && !answered) {
      return issued < SCOUTS ? BETWEEN_SCOUTS : COLD_FOR - BETWEEN_SCOUTS;
    }
    return spacing();
  }

  /** The present gap between requests, and zero once the pool is in. */
  long spacing() {
    return issued >= length
        ? 0
        : FIRST_GAP / Math.max(4, issued) + Math.min(LEAST_GAP, 128 * LEAST_GAP / workers);
  }
}
