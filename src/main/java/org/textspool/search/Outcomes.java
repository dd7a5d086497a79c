package org.textspool.search;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.textspool.events.HistoryLine;
import org.textspool.spool.MessageState;

/** What a message's events say about where it is now. */
public final class Outcomes {
  public static final String SENT = "sent";
  public static final String DELIVERED = "delivered";
  public static final String UNDELIVERED = "undelivered";
  public static final String DUPLICATE = "duplicate";

  /** The delivery of a sent message whose receipt has not come. */
  public static final String UNKNOWN = "unknown";

  static final Set<String> RECEIPTS = Set.of(DELIVERED, UNDELIVERED);

  /** Its file has gone, and not by textspool's hand. */
  static final String REMOVED = "removed";

  private static final Set<String> ENDINGS = Set.of(SENT, "dropped", DUPLICATE);

  private Outcomes() {}

  /**
   * The event that ended a message. A receipt outranks the rest, though it can come before them.
   */
  static Optional<HistoryEntry> ending(List<HistoryEntry> newestFirst) {
    return newestFirst.stream()
        .filter(entry -> RECEIPTS.contains(entry.event()))
        .findFirst()
        .or(
            () ->
                newestFirst.stream().filter(entry -> ENDINGS.contains(entry.event())).findFirst());
  }

  /** For the event that ended a message. */
  static boolean isAwaitingReceipt(HistoryEntry ending) {
    return ending.json().getBoolean(HistoryLine.RECEIPT_ASKED, false);
  }

  /** Where an event that is no ending leaves a message's file. */
  static String stateAfter(String event) {
    return switch (event) {
      case "failed", "held" -> event;
      case "retried" -> MessageState.WAITING.label();
      default -> MessageState.DEFERRED.label();
    };
  }
}
