package org.textspool.message;

import java.util.Locale;
import java.util.Optional;

/** What is done with a message that may have been sent. */
public enum InDoubtPolicy {
  /** Try again, at the same gateway. */
  RESEND,
  /** Leave it to a person. */
  HOLD,
  /** Try again at once, at the fallback. */
  REROUTE;

  private static final int MOST_UNANSWERED = 3;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** For a message whose last attempt is in doubt. Empty if it is to be tried again. */
  public Optional<String> reasonToHold(Attempts attempts, String reason) {
    if (this == HOLD) {
      return Optional.of("it may have been sent: " + reason);
    }
    return attempts.unanswered() < MOST_UNANSWERED
        ? Optional.empty()
        : Optional.of("it may have been sent up to " + attempts.inDoubt() + " times: " + reason);
  }
}
