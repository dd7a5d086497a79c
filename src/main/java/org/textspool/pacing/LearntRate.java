package org.textspool.pacing;

/**
 * The pace under a limit that was found. It rests just below the limit, and then probes: it rises
 * ever faster, in case the limit has gone up. Only time in which messages were waiting counts, so
 * an idle sender learns nothing.
 */
final class LearntRate {
  private static final double RESTING_SHARE = 0.98;
  private static final double FIRST_RISE = 0.02;

  /** So far above the old limit that the limit is evidently gone. */
  private static final double FORGOTTEN_AT = 1000;

  /** The rise doubles after so many seconds or so many messages, whichever takes longer. */
  private record Climb(double seconds, double messages) {}

  /** Finds the size of a window at little cost in time. */
  private static final Climb STEEP = new Climb(0.22, 1);

  /** Finds the refill rate of a bucket, which a burst hardly shows. */
  private static final Climb GENTLE = new Climb(0.8, 7);

  private final Limit limit;
  private final Climb climb;
  private final Spacing spacing = new Spacing();
  private double secondsOfRest;
  private double doublings;
  private boolean started;
  private long last;

  private LearntRate(Limit limit, Climb climb, double secondsOfRest, double doublings) {
    this.limit = limit;
    this.climb = climb;
    this.secondsOfRest = secondsOfRest;
    this.doublings = doublings;
  }

  LearntRate(Limit limit, double secondsOfRest, double doublings) {
    this(limit, GENTLE, secondsOfRest, doublings);
  }

  /** For a first guess: starts well above it, since running into the limit is how to know it. */
  static LearntRate searchingSteeply(Limit limit) {
    return new LearntRate(limit, STEEP, 0, 5.6);
  }

  /** For a guess that a steep search has left open. A second one would only repeat it. */
  static LearntRate searchingGently(Limit limit) {
    return new LearntRate(limit, GENTLE, 0, 1.5);
  }

  Limit limit() {
    return limit;
  }

  double secondsOfRest() {
    return secondsOfRest;
  }

  double doublings() {
    return doublings;
  }

  double perSecond() {
    return limit.perSecond() * (RESTING_SHARE + FIRST_RISE * (Math.pow(2, doublings) - 1));
  }

  boolean isProbing() {
    return doublings > 0;
  }

  boolean isOutgrown() {
    return perSecond() > FORGOTTEN_AT * limit.perSecond();
  }

  long waitAt(long now) {
    return spacing.waitAt(now);
  }

  /**
   * @param waited the request had to wait for the pace or for a worker
   */
  void take(long now, int cost, boolean waited) {
    double gap = cost / perSecond();
    spacing.advance(now, (long) (gap * 1e9));
    if (waited && started) {
      // A pause of the pool is no time spent at this pace.
      double seconds = Math.min((now - last) / 1e9, gap + 0.1);
      if (secondsOfRest > 0) {
        secondsOfRest = Math.max(0, secondsOfRest - seconds);
      } else {
        doublings += seconds / Math.max(climb.seconds(), climb.messages() * gap);
      }
    }
    started = true;
    last = now;
  }
}
