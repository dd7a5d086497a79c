package org.textspool.message;

import org.jspecify.annotations.Nullable;

/**
 * One text for one recipient.
 *
 * @param from the sender, where the message names its own
 * @param ref the producer's own reference
 * @param gateway the name of a configured gateway, never a host
 */
public record Message(
    Recipient to,
    String text,
    @Nullable String from,
    boolean flash,
    Schedule schedule,
    @Nullable String ref,
    @Nullable String gateway) {

  public static Message of(Recipient to, String text) {
    return new Message(to, text, null, false, Schedule.ANY_TIME, null, null);
  }
}
