package org.textspool.pacing;

/** The times that the pool was stopped by a refusal since the gateway last took a message. */
final class Streak {
  private static final long SECOND = 1_000_000_000;
  private static final long LONGEST_PAUSE = 10 * SECOND;
  private static final int ONE_AT_A_TIME_FROM = 3;
  private static final int DOWN_FROM = 5;
  private static final long DOWN_AFTER = SECOND / 2;

  private int stops;
  private long since;
  private long latest;

  /** The number of the first permit after the streak began. */
  private long firstPermit;

  void stopped(long now, long nextPermit) {
    if (stops++ == 0) {
      since = now;
      firstPermit = nextPermit;
    }
    latest = now;
  }

  /** A permit from before the streak does not show that the gateway is open again. */
  boolean isEndedBy(Permit taken) {
    return stops > 0 && taken.number() >= firstPermit;
  }

  void end() {
    stops = 0;
  }

  boolean isOn() {
    return stops > 0;
  }

  boolean isOneAtATime() {
    return stops >= ONE_AT_A_TIME_FROM;
  }

  boolean isDown() {
    return stops >= DOWN_FROM && latest - since >= DOWN_AFTER;
  }

  long refusedFor(long now) {
    return now - since;
  }

  long lengthAt(long now) {
    return stops > 1 ? now - since : 0;
  }

  /**
   * The pause before the next try.
   *
   * @param toldHowLong the gateway sent Retry-After, so this is only a floor under that
   * @param nothingKnown it has taken nothing yet, so it may well be refusing these very messages
   *     and no pace; then many are tried before the pauses get long
   */
  long pause(boolean toldHowLong, boolean nothingKnown) {
    if (stops < 2) {
      return 0;
    }
    double seconds =
        nothingKnown && !toldHowLong
            ? 0.01 * Math.pow(1.15, stops - 2)
            : toldHowLong ? 0.06 * Math.pow(2, stops - 2) : 0.1 * Math.pow(4, stops - 2);
    return Math.min(LONGEST_PAUSE, (long) (seconds * SECOND));
  }
}
