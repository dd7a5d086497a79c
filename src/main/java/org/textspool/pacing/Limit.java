package org.textspool.pacing;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A rule by which a gateway refuses requests.
 *
 * @param size how many it allows in flight, or in each second of a long run
 * @param burst how many it allows at once
 */
record Limit(Kind kind, double size, double burst) {

  enum Kind {
    IN_FLIGHT,
    SLIDING_SECOND,
    FIXED_SECOND,
    BUCKET,
    QUOTA
  }

  Limit(Kind kind, double size) {
    this(kind, size, size);
  }

  boolean isRate() {
    return kind != Kind.IN_FLIGHT;
  }

  /** The pace that it allows, if a reply takes so many seconds. */
  double perSecond(double roundTrip) {
    return isRate() ? size : size / Math.max(roundTrip, 1e-3);
  }

  /** The nearest that differs from this by no more than a second measurement would. */
  Optional<Limit> nearestOf(List<Limit> others) {
    return others.stream()
        .filter(other -> kind == other.kind || (countsSeconds() && other.countsSeconds()))
        .filter(other -> Math.abs(size - other.size) <= 0.05 * size + (isRate() ? 0 : 1))
        .filter(other -> other.burst <= 1.2 * burst + 1)
        .min(Comparator.comparingDouble(other -> Math.abs(size - other.size)));
  }

  private boolean countsSeconds() {
    return kind == Kind.SLIDING_SECOND || kind == Kind.FIXED_SECOND;
  }
}
