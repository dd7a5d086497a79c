package org.textspool.message;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A text that someone sent to us, or one part of it. Every string is a stranger's, and unchecked.
 *
 * @param callId the gateway's id, which is the same when it repeats the call; null if it gave none
 * @param from as the gateway gave it: a number in any spelling, a short code or a name
 * @param international the gateway documents that a sender of digits begins with its country code
 * @param to empty if the gateway does not say
 * @param text for binary data, its bytes in hex
 * @param time when the gateway got it, if it says
 * @param part null for a whole message
 * @param keyword STOP or START, if the gateway itself took the text for one
 */
public record IncomingMessage(
    @Nullable String callId,
    String from,
    boolean international,
    String to,
    String text,
    boolean binary,
    @Nullable Instant time,
    @Nullable Part part,
    @Nullable String keyword) {

  /**
   * @param reference shared by the parts of one message; a sender uses it again after a while
   * @param number from 1 to count
   * @param count from 2 to 255
   */
  public record Part(String reference, int number, int count) {}

  /** A whole text. An empty id counts as none. */
  public static IncomingMessage of(
      String callId, String from, String to, String text, @Nullable Instant time) {
    return new IncomingMessage(
        callId.isEmpty() ? null : callId, from, false, to, text, false, time, null, null);
  }

  public IncomingMessage fromInternational() {
    return new IncomingMessage(callId, from, true, to, text, binary, time, part, keyword);
  }

  /** Any word but STOP and START leaves it to the text. */
  public IncomingMessage takenFor(String word) {
    String known = word.strip().toUpperCase(Locale.ROOT);
    return known.matches("STOP|START")
        ? new IncomingMessage(callId, from, international, to, text, binary, time, part, known)
        : this;
  }

  public IncomingMessage asBinary() {
    return new IncomingMessage(callId, from, international, to, text, true, time, part, keyword);
  }

  /** Numbers that make no sense leave it a whole message, as they do on a handset. */
  public IncomingMessage asPart(String reference, int number, int count) {
    return count < 2 || count > 255 || number < 1 || number > count
        ? this
        : new IncomingMessage(
            callId,
            from,
            international,
            to,
            text,
            binary,
            time,
            new Part(reference, number, count),
            keyword);
  }
}
