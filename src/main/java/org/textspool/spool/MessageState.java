package org.textspool.spool;

import java.util.Locale;

/** Where a message on disk stands. */
public enum MessageState {
  /** Due now. */
  WAITING,
  /** Waits for its own send time. */
  SCHEDULED,
  /** Was tried, and will be again. */
  DEFERRED,
  /** Claimed by a run, or by one that crashed. */
  SENDING,
  FAILED,
  HELD;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isShelved() {
    return this == FAILED || this == HELD;
  }
}
