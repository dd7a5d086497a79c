package org.textspool.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.message.Message;
import org.textspool.policy.Validation;
import org.textspool.routing.Gateway;
import org.textspool.schedule.Assignment;
import org.textspool.spool.Claim;
import org.textspool.store.MessageRow;

/**
 * The batch item: a file that a worker has claimed and read.
 *
 * @param row as the scheduler had it
 * @param written what the file says; null if it makes no sense
 * @param gateway where its request is to go; null if it is to get none now
 */
record ClaimedMessage(
    Assignment assignment,
    MessageRow row,
    Claim claim,
    @Nullable Message written,
    Validation validation,
    @Nullable Gateway gateway) {

  /** Who it is for or, where the file does not say, its name. */
  String addressee() {
    return written == null ? claim.name().toString() : written.to().address();
  }

  /** With its text as it goes, and the sender that it bears at its gateway. */
  MessageEvent event(Event kind, Instant now) {
    Message message = validation.message();
    if (message == null) {
      return row.event(kind, now, null, null);
    }
    String sender =
        gateway == null ? message.from() : gateway.transport().sender(message).orElse(null);
    return row.event(kind, now, message, sender);
  }
}
