package org.textspool.hooks;

import java.time.Duration;
import java.time.Instant;

/** A wait that doubles with each failure in a row. */
final class Backoff {
  private static final long FIRST_MILLIS = 500;

  private final Duration longest;
  private int failures;
  private Instant until = Instant.MIN;

  Backoff(Duration longest) {
    this.longest = longest;
  }

  /** The first {@code free} failures cost no wait. */
  void fail(Instant now, int free) {
    int doublings = failures++ - free;
    until =
        doublings < 0
            ? now
            : now.plusMillis(Math.min(longest.toMillis(), FIRST_MILLIS << Math.min(doublings, 20)));
  }

  void reset() {
    failures = 0;
    until = Instant.MIN;
  }

  Instant until() {
    return until;
  }

  /** A wait that is longer than any can be comes from a clock that was set back. */
  boolean isOver(Instant now) {
    return !until.isAfter(now) || until.isAfter(now.plus(longest));
  }
}
