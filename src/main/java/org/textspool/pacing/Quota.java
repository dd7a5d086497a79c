package org.textspool.pacing;

import org.jspecify.annotations.Nullable;

/**
 * Finds a limit over a window longer than a second, which shows as a gateway that closes for a
 * while. One closure may be an outage; a second after about as many messages is a quota.
 */
final class Quota {
  private static final long SHORTEST_CLOSURE = 2_500_000_000L;
  private static final double MINUTE = 60;

  /** A reopening is noticed this late at most, so a period this near to a minute is one. */
  private static final double LATENESS = 11;

  private long opened;
  private long taken;
  private long takenBefore;
  private boolean found;

  void taken(Permit permit) {
    if (taken == 0) {
      opened = permit.issued();
    }
    taken += permit.cost();
  }

  static boolean isClosure(long refusedFor) {
    return refusedFor >= SHORTEST_CLOSURE;
  }

  /** The quota, if this end of a closure shows one. */
  @Nullable Limit reopened(long now) {
    long count = taken;
    found = count > 0 && (found || (count <= 2 * takenBefore && takenBefore <= 2 * count));
    takenBefore = count;
    taken = 0;
    if (!found) {
      return null;
    }
    double period = (now - opened) / 1e9;
    period = Math.abs(period - MINUTE) <= LATENESS ? MINUTE : period;
    return new Limit(Limit.Kind.QUOTA, count / period, (double) count);
  }

  /** The pace has outgrown it. */
  void forget() {
    found = false;
    takenBefore = 0;
  }
}
