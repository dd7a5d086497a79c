package org.textspool.pacing;

/**
 * Tells when refusals without Retry-After come closer together than strays do. The more strays a
 * gateway has sent, the more it takes, because sooner or later a few of them will fall together.
 */
final class StrayFilter {
  /** So many requests that were not refused make up for one that was. */
  private static final double FORGIVEN_AFTER = 45;

  private double recent;
  private long lastRefused = Integer.MIN_VALUE;
  private boolean adjacent;
  private long strays;

  void refused(Permit permit) {
    long distance = permit.number() - lastRefused;
    double forgiven = Math.max(0, distance) / FORGIVEN_AFTER;
    strays += recent > 0 && recent <= forgiven ? 1 : 0;
    adjacent = recent > 0 && Math.abs(distance) <= 3;
    recent = Math.max(0, recent - forgiven) + 1;
    lastRefused = Math.max(lastRefused, permit.number());
  }

  /** About how many refusals close together show a limit. */
  double threshold() {
    return 2.2 + 1.3 * Math.log1p((double) strays);
  }

  boolean showsLimit() {
    return (adjacent && strays == 0) || recent > threshold();
  }

  /**
   * A probe expects a refusal, so fewer will do: just one at a slow pace, where each weighs most.
   */
  boolean endsProbe(double perSecond) {
    return recent
        > 0.9 + 0.7 * Math.log1p((double) strays) + 0.8 * Math.log(Math.max(1, perSecond / 14));
  }

  boolean isLone() {
    return recent < 1.5;
  }

  boolean isBeyondDoubt() {
    return recent > threshold() + 3;
  }

  boolean hasSeenAny() {
    return strays > 0;
  }

  /** The refusals so far have been acted on. */
  void clear() {
    recent = 0;
  }
}
