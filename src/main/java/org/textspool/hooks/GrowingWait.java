package org.textspool.hooks;

import java.time.Duration;
import java.time.Instant;

/** A wait that doubles with each failure in a row, up to a minute. */
final class GrowingWait {
  private static final long FIRST_MILLIS = 500;
  private static final Duration LONGEST = Duration.ofMinutes(1);

  private int failures;
  private Instant until = Instant.MIN;

  static Duration after(int doublings, Duration longest) {
    return Duration.ofMillis(Math.min(longest.toMillis(), FIRST_MILLIS << Math.min(doublings, 20)));
  }

  /** The first {@code free} failures cost no wait. */
  void fail(Instant now, int free) {
    int doublings = failures++ - free;
    until = doublings < 0 ? now : now.plus(after(doublings, LONGEST));
  }

  void reset() {
    failures = 0;
    until = Instant.MIN;
  }

  /** A wait that is longer than any can be comes from a clock that was set back. */
  boolean isOver(Instant now) {
    return !until.isAfter(now) || until.isAfter(now.plus(LONGEST));
  }
}
