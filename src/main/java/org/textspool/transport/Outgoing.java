package org.textspool.transport;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Segments;

/**
 * A submission with its sender settled, in the forms that gateways ask for.
 *
 * @param validity the time left until the message expires
 */
public record Outgoing(
    String id, Message message, @Nullable String from, @Nullable Duration validity) {
  /** With its plus, unless it is a short code. */
  public String to() {
    return message.to().address();
  }

  public String toDigits() {
    return message.to().digits();
  }

  public String text() {
    return message.text();
  }

  public boolean isUnicode() {
    return !text().codePoints().allMatch(Segments::isGsm);
  }

  /** A refused sender is one message's fault if it named its own, and otherwise everyone's. */
  public ReplyClass badSender() {
    return message.from() == null ? ReplyClass.STOP : ReplyClass.REJECTED;
  }

  /** The validity in a gateway's unit, brought into its range. Null if the message has none. */
  public @Nullable Long validityIn(ChronoUnit unit, long least, long most) {
    return validity == null
        ? null
        : Math.max(least, Math.min(most, validity.dividedBy(unit.getDuration())));
  }
}
