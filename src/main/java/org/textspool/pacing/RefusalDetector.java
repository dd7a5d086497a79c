package org.textspool.pacing;

/**
 * Notices refusals that come closer together than strays do. The more strays a gateway has sent,
 * the more it takes, because sooner or later a few of them will fall together.
 */
final class RefusalDetector {
  /** So many requests that were not refused make up for one that was. */
  private static final double FORGIVEN_AFTER = 45;

  private double level;
  private long lastRefused = -Traffic.NEIGHBOURS - 1;
  private boolean adjacent;
  private long strays;

  void refused(Permit permit) {
    long distance = permit.number() - lastRefused;
    double forgiven = Math.max(0, distance) / FORGIVEN_AFTER;
    strays += level > 0 && level <= forgiven ? 1 : 0;
    level = Math.max(0, level - forgiven) + 1;
    adjacent = Math.abs(distance) <= Traffic.NEIGHBOURS;
    lastRefused = Math.max(lastRefused, permit.number());
  }

  /** Of all requests so far, leaning to one in 200 while there have been few. */
  double strayShare() {
    return (strays + 0.5) / (lastRefused + 100);
  }

  boolean hasSeenStrays() {
    return strays > 0;
  }

  /** About how many refusals close together raise it. */
  double threshold() {
    return 2.2 + 1.3 * Math.log1p((double) strays);
  }

  boolean isRaised() {
    return (adjacent && level > 1 && !hasSeenStrays()) || level > threshold();
  }

  /** Whether the latest refusal came soon after another. */
  boolean isRepeated() {
    return level > 1.5;
  }

  boolean isBeyondDoubt() {
    return level > threshold() + 3;
  }

  /** The refusals so far have been explained and acted on. */
  void clear() {
    level = 0;
  }
}
