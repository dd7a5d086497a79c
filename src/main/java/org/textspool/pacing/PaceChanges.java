package org.textspool.pacing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which refusals have been acted on, and which replies were of a limit that is no more. */
final class PaceChanges {
  /** The share of strays that is assumed before any are seen. */
  private static final double STRAYS = 0.005;

  /** A refusal that asks for a pause is hardly ever a stray. */
  private static final double STRAYS_WITH_PAUSE = 1e-5;

  private static final double FRESH_SECONDS = 4;

  private @Nullable Long latest;
  private @Nullable Long lastChange;
  private boolean askedForPause;

  void paceSet(long now, boolean withPause) {
    latest = now;
    askedForPause = withPause;
  }

  /** What the gateway took and refused before this time would contradict its new limit. */
  void limitChanged(long now, double secondsFromNow) {
    lastChange = now + (long) (secondsFromNow * 1e9);
  }

  /** If so, a refusal without Retry-After is most likely a stray. */
  boolean limitAsksForPause() {
    return askedForPause;
  }

  /** Whether the pace that was set last has yet to prove itself. */
  boolean isLatestFresh(long now) {
    return -secondsTo(latest, now) < FRESH_SECONDS;
  }

  /** No request changes the pace twice. */
  boolean isAnyNewIn(Traffic traffic, long now) {
    return traffic.lastRefusal() >= 0 && traffic.hasTakenSince(secondsTo(latest, now));
  }

  Assumptions assumptions(long now, List<Limit> known, boolean withPause, double straysSeen) {
    return new Assumptions(
        known,
        secondsTo(lastChange, now),
        secondsTo(latest, now),
        withPause ? STRAYS_WITH_PAUSE : Math.max(STRAYS, straysSeen));
  }

  /** A moment as {@link Traffic} counts it. */
  private static double secondsTo(@Nullable Long moment, long now) {
    return moment == null ? Double.NEGATIVE_INFINITY : (moment - now) / 1e9;
  }
}
