package org.textspool.transport;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.Segments;

/**
 * A submission with its sender settled, in the forms that gateways ask for.
 *
 * @param validity the time left until the message expires
 */
public record Outgoing(
    String id, Message message, @Nullable String from, @Nullable Duration validity) {
  /** For checking settings and warming up. It is never sent. */
  static final Outgoing SAMPLE =
      new Outgoing(
          "0", Message.of(new Recipient("+12025550100"), "Sample"), "Sample", Duration.ofHours(1));

  /** A full segment holds at least so many chars, whatever they are. */
  private static final int SHORTEST_SEGMENT = 66;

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
    return !Segments.isAllGsm(text());
  }

  /** Counts only where the text's length leaves it open. */
  public boolean hasMoreSegmentsThan(int most) {
    return text().length() > most * SHORTEST_SEGMENT && Segments.of(text()).count() > most;
  }

  /** The validity in a gateway's unit, brought into its range. Null if the message has none. */
  public @Nullable Long validityIn(ChronoUnit unit, long least, long most) {
    return validity == null
        ? null
        : Math.max(least, Math.min(most, validity.dividedBy(unit.getDuration())));
  }
}
