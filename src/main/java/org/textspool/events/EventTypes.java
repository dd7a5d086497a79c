package org.textspool.events;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The types that hooks know events by, for each word that a stored line has as its {@code event}.
 */
public final class EventTypes {

  public static final String GATEWAY_DOWN = "gateway-down";
  public static final String GATEWAY_UP = "gateway-up";
  public static final String ERASED = "erased";
  public static final String PAUSED = "paused";
  public static final String RESUMED = "resumed";

  private static final Map<String, String> BY_WORD =
      Map.ofEntries(
          Map.entry("sent", "message.sent"),
          Map.entry("deferred", "message.deferred"),
          Map.entry("failed", "message.failed"),
          Map.entry("held", "message.held"),
          Map.entry("dropped", "message.dropped"),
          Map.entry("duplicate", "message.duplicate"),
          Map.entry("in-doubt", "message.in-doubt"),
          Map.entry("retried", "message.retried"),
          Map.entry("delivered", "message.delivered"),
          Map.entry("undelivered", "message.undelivered"),
          Map.entry("received", "message.received"),
          Map.entry("opted-out", "recipient.opted-out"),
          Map.entry("possible-stop", "recipient.possible-stop"),
          Map.entry("opted-in", "recipient.opted-in"),
          Map.entry(ERASED, "recipient.erased"),
          Map.entry(PAUSED, "queue.paused"),
          Map.entry(RESUMED, "queue.resumed"),
          Map.entry(GATEWAY_DOWN, "gateway.down"),
          Map.entry(GATEWAY_UP, "gateway.up"));

  private EventTypes() {}

  /** Empty for a line that is no event, such as an attempt that was throttled. */
  public static Optional<String> of(String word) {
    return Optional.ofNullable(BY_WORD.get(word));
  }

  public static List<String> all() {
    return BY_WORD.values().stream().sorted().toList();
  }
}
