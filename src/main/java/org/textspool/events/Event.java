package org.textspool.events;

import java.util.Locale;
import org.textspool.message.SendResult;

/** What can happen to a message. The labels are stored, in the database. */
public enum Event {
  /** A request is about to leave. Only a message's row has this. */
  SENDING,
  SENT,
  THROTTLED,
  FAULT,
  REJECTED,
  IN_DOUBT,
  UNREACHABLE,
  /** The gateway refused the account or the settings. */
  DENIED,
  DEFERRED,
  FAILED,
  HELD,
  RETRIED,
  DROPPED,
  /** Removed unsent, for its dedup key or as a repeat. */
  DUPLICATE,
  /** What a final receipt said. */
  DELIVERED,
  UNDELIVERED;

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  public String label() {
    return label;
  }

  public static Event labelled(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public static Event of(SendResult reply) {
    if (reply instanceof SendResult.Accepted) {
      return SENT;
    } else if (reply instanceof SendResult.Throttled) {
      return THROTTLED;
    } else if (reply instanceof SendResult.PassingFault) {
      return FAULT;
    } else if (reply instanceof SendResult.Rejected) {
      return REJECTED;
    } else if (reply instanceof SendResult.InDoubt) {
      return IN_DOUBT;
    }
    return reply instanceof SendResult.Unreachable ? UNREACHABLE : DENIED;
  }
}
