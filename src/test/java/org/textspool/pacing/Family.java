package org.textspool.pacing;

/** A kind of gateway, of which each seed gives one case. */
enum Family {
  STATED,
  SLIDING,
  FIXED,
  BUCKET,
  STRAYS_ALONE,
  STRAYS_AND_RATE,
  IN_FLIGHT,
  RATE_AND_IN_FLIGHT,
  LOWERED,
  RAISED,
  MINUTE_QUOTA,
  OTHER_WINDOW,
  RESUMED,
  NO_LIMIT;

  /**
   * @param refused the share of requests, without strays
   */
  record Outcome(double ofIdeal, double refused, String description) {}

  /** Whether its refusals can carry Retry-After. */
  boolean hasLimitToFind() {
    return this != STATED && this != STRAYS_ALONE && this != NO_LIMIT;
  }

  /** The target for every case. */
  double leastOfIdeal() {
    return switch (this) {
      case STATED, NO_LIMIT -> 0.97;
      case IN_FLIGHT -> 0.93;
      default -> 0.90;
    };
  }

  double mostRefused() {
    return this == STATED ? 0 : 0.01;
  }

  Outcome run(long seed, boolean retryAfter) {
    Case c = new Case(seed, retryAfter);
    return switch (this) {
      case STATED -> c.stated();
      case SLIDING -> c.sliding().run();
      case FIXED -> c.fixed().run();
      case BUCKET -> c.bucket().run();
      case STRAYS_ALONE -> c.unlimited().withStrays().run();
      case STRAYS_AND_RATE -> c.anyRate().withStrays().run();
      case IN_FLIGHT -> c.inFlight().run();
      case RATE_AND_IN_FLIGHT -> c.rateAndInFlight().run();
      case LOWERED -> c.moving(false).run();
      case RAISED -> c.moving(true).run();
      case MINUTE_QUOTA -> c.minuteQuota().run();
      case OTHER_WINDOW -> c.otherWindow().run();
      case RESUMED -> c.anyRate().runAgain();
      case NO_LIMIT -> c.unlimited().run();
    };
  }
}
