package org.textspool.hooks;

import java.time.Duration;

/**
 * What came of handing over one event.
 *
 * @param reason free of the hook's URL and secret
 * @param pause how long the receiver has asked to be left alone
 */
record HookResponse(Kind kind, String reason, Duration pause) {
  static final HookResponse TAKEN = of(Kind.TAKEN, "");

  enum Kind {
    TAKEN,
    /** The receiver takes nothing now, so this says nothing about the event. */
    UNAVAILABLE,
    /** The event or the receiver may be at fault. */
    FAILED,
    /** The receiver blames the event, as it also would if the secret were wrong. */
    BAD_REQUEST,
    /** The receiver has understood the event, and will never take it. */
    NEVER
  }

  static HookResponse of(Kind kind, String reason) {
    return new HookResponse(kind, reason, Duration.ZERO);
  }
}
