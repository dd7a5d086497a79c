package org.textspool.pacing;

/**
 * The rate that a gateway was seen to bear. The pace starts under it, lingers just below, and then
 * rises ever faster in case the limit has gone up: the curve of CUBIC, the TCP algorithm. The curve
 * advances with accepted messages and not with time, so an idle sender learns nothing.
 */
final class LearntRate {
  private static final double PLATEAU = 0.97;
  private static final double FIRST_DIP = 0.04;
  private static final double SECONDS_TO_PLATEAU = 10;
  private static final double SLOWEST = 1 / 60.0;

  /** So far above the old limit that the limit is evidently gone. */
  private static final double FORGOTTEN_AT = 50;

  private final double observedRate;
  private final double messagesPerStep;
  private final Spacing spacing = new Spacing();
  private long accepted;

  /**
   * @param timesLearnt how many rates were learnt before. A low rate that keeps coming out is
   *     probed more rarely, or probes would be a large share of its requests.
   */
  LearntRate(double observedRate, int timesLearnt) {
    this.observedRate = Math.max(SLOWEST, observedRate);
    this.messagesPerStep = Math.max(this.observedRate, Math.min(3, timesLearnt / 2.0));
  }

  double perSecond() {
    double distance = accepted / messagesPerStep / SECONDS_TO_PLATEAU - 1;
    return observedRate * (PLATEAU + FIRST_DIP * distance * distance * distance);
  }

  boolean isOutgrown() {
    return perSecond() > FORGOTTEN_AT * observedRate;
  }

  long waitAt(long now) {
    return spacing.waitAt(now);
  }

  void take(long now, int cost) {
    spacing.advance(now, (long) (cost * 1e9 / perSecond()));
  }

  void accepted(int cost) {
    accepted += cost;
  }
}
