package org.textspool.search;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.textspool.spool.Place;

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

  public static Set<MessageState> all() {
    return EnumSet.allOf(MessageState.class);
  }

  public static MessageState labelled(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Where its file lies, or lay before it was claimed. */
  public Place place() {
    return isShelved() ? Place.valueOf(name()) : Place.QUEUE;
  }

  public boolean isShelved() {
    return this == FAILED || this == HELD;
  }
}
