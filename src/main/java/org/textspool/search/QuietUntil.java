package org.textspool.search;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;

/** The end of the quiet hours that hold a message back now. */
public interface QuietUntil {
  /** Null if a message of this priority may go now. */
  @Nullable Instant of(Priority priority);

  /** Null too for one that is not due anyway, and for those that a run only tidies away. */
  default @Nullable Instant of(StoredMessage item, Instant now) {
    Message message = item.message();
    return message == null || item.state() == MessageState.SENDING || !item.isDue(now)
        ? null
        : of(message.schedule().priority());
  }
}
