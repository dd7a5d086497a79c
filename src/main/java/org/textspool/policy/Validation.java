package org.textspool.policy;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.routing.Gateway;
import org.textspool.store.MessageRow;

/** What a file's content allows. */
public sealed interface Validation {
  /** Null for a file that makes no sense. */
  @Nullable Message message();

  /**
   * It may be sent, though perhaps not yet.
   *
   * @param route the gateway to use, and then those that may step in for it
   * @param digested the other alerts that its text tells of
   */
  record Sendable(
      Message message,
      List<Gateway> route,
      int segments,
      @Nullable Instant deadline,
      List<MessageRow> digested)
      implements Validation {}

  /** It fails, or is held for a person, and no request is made. */
  record Unsendable(@Nullable Message message, String reason, boolean held) implements Validation {
    public Unsendable(@Nullable Message message, String reason) {
      this(message, reason, false);
    }
  }
}
