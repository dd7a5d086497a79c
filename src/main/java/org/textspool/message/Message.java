package org.textspool.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One text for one recipient.
 *
 * @param from the sender, where the message names its own
 * @param ref the producer's own reference
 * @param gateway the name of a configured gateway, never a host
 * @param notices a few printable lines on what was passed over in its file, worded alike for all
 *     files with the same flaw
 */
public record Message(
    Recipient to,
    String text,
    @Nullable String from,
    boolean flash,
    Schedule schedule,
    @Nullable String ref,
    @Nullable String gateway,
    List<String> notices) {

  public Message {
    notices = List.copyOf(notices);
  }

  public static Message of(Recipient to, String text) {
    return new Message(to, text, null, false, Schedule.ANY_TIME, null, null, List.of());
  }
}
