package org.textspool.app;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.textspool.events.Event;
import org.textspool.search.MessageState;
import org.textspool.search.StoredMessage;

/** What a person can do to a message, with the states in which that makes sense. */
public enum Action {
  RETRY(Event.RETRIED),
  HOLD(Event.HELD),
  DROP(Event.DROPPED),
  /** Only for a message in doubt. */
  MARK_SENT(Event.SENT);

  private final Event event;

  Action(Event event) {
    this.event = event;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** As in "3 messages dropped". */
  public String done() {
    return this == MARK_SENT ? "marked as sent" : event.label();
  }

  public Event event() {
    return event;
  }

  boolean suits(StoredMessage message) {
    return this != MARK_SENT || message.attempts().inDoubt() > 0;
  }

  public Set<MessageState> appliesTo() {
    return switch (this) {
      case RETRY -> EnumSet.of(MessageState.DEFERRED, MessageState.FAILED, MessageState.HELD);
      case HOLD -> EnumSet.of(MessageState.WAITING, MessageState.SCHEDULED, MessageState.DEFERRED);
      case DROP, MARK_SENT -> EnumSet.complementOf(EnumSet.of(MessageState.SENDING));
    };
  }
}
