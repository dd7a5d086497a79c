package org.textspool.search;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;

/** What a message's events say about where it is now. */
public final class Outcomes {
  public static final String SENT = "sent";
  public static final String DELIVERED = "delivered";
  public static final String UNDELIVERED = "undelivered";
  public static final String DUPLICATE = "duplicate";

  /** No event of its own: an attempt in doubt, after which the message went again. */
  public static final String RESENT = "resent";

  /** The delivery of a sent message whose receipt has not come. */
  public static final String UNKNOWN = "unknown";

  /** Its file has gone, and not by textspool's hand. */
  static final String REMOVED = "removed";

  private static final Set<Event> ENDINGS = Set.of(Event.SENT, Event.DROPPED, Event.DUPLICATE);

  private Outcomes() {}

  /**
   * The event that ended a message. A receipt outranks the rest, though it can come before them.
   */
  static Optional<MessageEvent> ending(List<MessageEvent> newestFirst) {
    return Stream.concat(
            newestFirst.stream().filter(Outcomes::isReceipt),
            newestFirst.stream().filter(event -> ENDINGS.contains(event.kind())))
        .findFirst();
  }

  static boolean isReceipt(MessageEvent event) {
    return event.kind() == Event.DELIVERED || event.kind() == Event.UNDELIVERED;
  }

  /** For the event that ended a message. */
  static boolean isAwaitingReceipt(MessageEvent ending) {
    return ending.request() != null && ending.request().receiptAsked();
  }
}
