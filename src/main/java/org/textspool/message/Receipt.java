package org.textspool.message;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway says of a message after the send, in a callback or when asked. Every text in it is
 * one short line, free of secrets.
 *
 * @param id the id that the message was submitted under, if the gateway gave it back
 * @param gatewayId as in the send's reply, which for a gateway that reports parts is one of several
 * @param provesTaken false where this may be the record of an attempt that the gateway turned down
 * @param reason the network's or the gateway's words; empty if there are none
 * @param part null if this speaks for the whole message
 * @param unsubscribed undelivered because the recipient has opted out at the gateway
 */
public record Receipt(
    @Nullable String id,
    @Nullable String gatewayId,
    State state,
    boolean provesTaken,
    String reason,
    @Nullable Part part,
    boolean unsubscribed) {

  /** Only a passing state is followed by another. */
  public enum State {
    PASSING,
    DELIVERED,
    UNDELIVERED
  }

  /**
   * One of the parts of a message, which may be its only one. No gateway numbers them.
   *
   * @param key differs between the parts' receipts of one state, and is the same in a repeat
   * @param count how many parts the message has, or 0 if this receipt does not say
   */
  public record Part(String key, int count) {}

  /** For a whole message that the gateway has taken. An empty id counts as none. */
  public static Receipt of(String id, String gatewayId, State state, String reason) {
    return new Receipt(
        id.isEmpty() ? null : id,
        gatewayId.isEmpty() ? null : gatewayId,
        state,
        true,
        reason,
        null,
        false);
  }

  public Receipt forPart(String key, int count) {
    return new Receipt(
        id, gatewayId, state, provesTaken, reason, new Part(key, count), unsubscribed);
  }

  public Receipt provingNothing() {
    return new Receipt(id, gatewayId, state, false, reason, part, unsubscribed);
  }

  public Receipt asUnsubscribed() {
    return new Receipt(id, gatewayId, state, provesTaken, reason, part, true);
  }

  /** The same receipt, with its ids passed through one filter and its reason through another. */
  public Receipt reworded(UnaryOperator<String> ids, UnaryOperator<String> words) {
    return new Receipt(
        id == null ? null : ids.apply(id),
        gatewayId == null ? null : ids.apply(gatewayId),
        state,
        provesTaken,
        words.apply(reason),
        part == null ? null : new Part(ids.apply(part.key()), part.count()),
        unsubscribed);
  }
}
