package org.textspool.spool;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;

/**
 * A claimed file, with what the journal and the history need to know of it.
 *
 * @param earlier its journal entry from before this claim
 * @param message null until it is parsed, and if it makes no sense
 * @param sender the one that it bears at its gateway
 */
public record ClaimedFile(
    Claim claim,
    ByteBuffer bytes,
    Fingerprint content,
    @Nullable JournalEntry earlier,
    @Nullable Message message,
    @Nullable String sender) {
  public String id() {
    return claim.id();
  }

  public Attempts attempts() {
    return earlier == null ? Attempts.NONE : earlier.attempts();
  }

  public ClaimedFile holding(@Nullable Message parsed, @Nullable String from) {
    return new ClaimedFile(claim, bytes, content, earlier, parsed, from);
  }

  /** Who it is for or, where the file does not say, its name. */
  public String addressee() {
    return message == null ? claim.name().toString() : message.to().address();
  }
}
