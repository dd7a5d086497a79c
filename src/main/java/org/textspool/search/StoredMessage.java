package org.textspool.search;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Attempts;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.FileVersion;

/**
 * A message file as it was when someone looked.
 *
 * @param id null until it has been tried or enqueued by textspool
 * @param rowId what it is known by meanwhile, which lasts while a process holds the queue
 * @param message null if the file makes no sense or cannot be read
 * @param reason why it has not gone, or empty
 */
public record StoredMessage(
    MessageState state,
    FileName name,
    FileVersion version,
    Instant queuedAt,
    @Nullable String id,
    String rowId,
    @Nullable Message message,
    String reason,
    Attempts attempts,
    @Nullable Instant dueAt) {
  /** The name that the application gave it. */
  public String file() {
    return name.original().toString();
  }

  public @Nullable String to() {
    return message == null ? null : message.to().address();
  }

  public boolean isDue(Instant now) {
    return !state.isShelved() && (dueAt == null || !dueAt.isAfter(now));
  }
}
