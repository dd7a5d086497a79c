package org.textspool.admin;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.textspool.spool.Event;

/** What a person can do to a message, with the states in which that makes sense. */
public enum Action {
  RETRY(Event.RETRIED),
  HOLD(Event.HELD),
  DROP(Event.DROPPED);

  private final Event event;

  Action(Event event) {
    this.event = event;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public Event event() {
    return event;
  }

  public Set<State> appliesTo() {
    return switch (this) {
      case RETRY -> EnumSet.of(State.DEFERRED, State.FAILED, State.HELD);
      case HOLD -> EnumSet.of(State.WAITING, State.SCHEDULED, State.DEFERRED);
      case DROP -> EnumSet.complementOf(EnumSet.of(State.SENDING));
    };
  }
}
