package org.textspool.app;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.textspool.events.Event;
import org.textspool.search.MessageState;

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

  public Set<MessageState> appliesTo() {
    return switch (this) {
      case RETRY -> EnumSet.of(MessageState.DEFERRED, MessageState.FAILED, MessageState.HELD);
      case HOLD -> EnumSet.of(MessageState.WAITING, MessageState.SCHEDULED, MessageState.DEFERRED);
      case DROP -> EnumSet.complementOf(EnumSet.of(MessageState.SENDING));
    };
  }
}
