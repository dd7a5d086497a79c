package org.textspool.delivery;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;

/** What a file's content allows. */
public sealed interface Validation {
  /** Null for a file that makes no sense. */
  @Nullable Message message();

  /** It may be sent, though perhaps not yet. */
  record Sendable(Message message, Gateway route, int segments, @Nullable Instant deadline)
      implements Validation {}

  /** It fails, and no request is made. */
  record Unsendable(@Nullable Message message, String reason) implements Validation {}
}
