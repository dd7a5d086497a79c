package org.textspool.pacing;

/**
 * A rule by which a gateway might be refusing requests.
 *
 * @param perSecond the rate that it allows in the long run; zero for a limit on requests in flight
 * @param size the most that it allows in flight, in a second or in one burst
 */
record Limit(Kind kind, double perSecond, double size) {
  /** The codes are stored between runs. */
  enum Kind {
    IN_FLIGHT(0),
    SLIDING_SECOND(1),
    FIXED_SECOND(2),
    BUCKET(3),
    QUOTA(4);

    final int code;

    Kind(int code) {
      this.code = code;
    }
  }

  /** Whether the two differ by no more than two measurements of one limit would. */
  boolean resembles(Limit other) {
    return isOfKindOf(other)
        && Math.abs(perSecond - other.perSecond) <= (kind == Kind.BUCKET ? 0.05 : 0.02) * perSecond
        && Math.abs(size - other.size) <= 0.15 * size + 0.5;
  }

  /** Sliding and fixed seconds are hard to tell apart, and allow the same pace. */
  boolean isOfKindOf(Limit other) {
    return kind == other.kind || (countsSeconds() && other.countsSeconds());
  }

  boolean countsSeconds() {
    return kind == Kind.SLIDING_SECOND || kind == Kind.FIXED_SECOND;
  }
}
