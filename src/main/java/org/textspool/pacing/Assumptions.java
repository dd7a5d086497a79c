package org.textspool.pacing;

import java.util.List;
import org.textspool.pacing.Limit.Kind;

/**
 * What was believed before the latest refusals. Times are as {@link Traffic} counts them.
 *
 * @param known the limits on which the pace has been resting
 * @param lastChange replies before it were of a limit that has changed since
 * @param lastPaceSet refusals before it have been acted on
 * @param strayShare the share of requests that are refused whatever the pace
 */
record Assumptions(List<Limit> known, double lastChange, double lastPaceSet, double strayShare) {
  /** How much likelier a limit is for having been found before. */
  private static final double STILL_HOLDS = 300;

  /** A gateway changes the size of its limit more readily than the kind. */
  private static final double OTHER_KIND = 0.1;

  /** Few buckets hold more than some seconds' worth, or less than a twentieth of a second's. */
  private static final double ODD_BUCKET = 0.03;

  /** Anything larger closes for long enough to be found as a {@link Quota}. */
  private static final double LARGEST_BUCKET_SECONDS = 100;

  /** Of the limits of one kind, the share that lies within this width of a limit's size. */
  double of(Limit limit, double width) {
    // Sizes of every magnitude are equally likely, so any one large size is unlikely.
    double share = width / limit.size() / 5;
    double seconds = limit.kind() == Kind.BUCKET ? limit.size() / limit.perSecond() : 1;
    if (seconds > LARGEST_BUCKET_SECONDS) {
      return 0;
    }
    boolean usualKind = known.isEmpty();
    for (Limit other : known) {
      usualKind |= limit.isOfKindOf(other);
    }
    return share * (seconds > 6 || seconds < 0.05 ? ODD_BUCKET : 1) * (usualKind ? 1 : OTHER_KIND);
  }

  /** The same, if nothing has changed. */
  double unchanged(Limit limit, double width) {
    return of(limit, width) * (isKnown(limit) ? STILL_HOLDS : 1);
  }

  /**
   * The chance that the limit has risen or gone since the pace was last set: slight, within a
   * search.
   */
  double ofRise() {
    return Math.min(0.1, 1e-4 + Math.pow(lastPaceSet / 200, 2));
  }

  boolean isKnown(Limit limit) {
    for (Limit other : known) {
      if (limit.resembles(other)) {
        return true;
      }
    }
    return false;
  }
}
