package org.textspool.search;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.policy.QuietHours;
import org.textspool.store.MessageRow;

/** The end of the quiet hours that hold a message back now. */
public record QuietUntil(@Nullable QuietHours hours, Instant now) {
  /** Null if some message of this priority may go now. */
  public @Nullable Instant of(Priority priority) {
    return hours == null ? null : ifLater(hours.nextOpening(now, priority));
  }

  @Nullable Instant of(MessageRow.Facts message) {
    return hours == null ? null : ifLater(hours.nextOpening(now, message));
  }

  /** Null too for one that is not due anyway, and for those that a run only tidies away. */
  @Nullable Instant of(StoredMessage item) {
    Message message = item.message();
    return hours == null
            || message == null
            || item.state() == MessageState.SENDING
            || !item.isDue(now)
        ? null
        : of(MessageRow.Facts.of(message));
  }

  private @Nullable Instant ifLater(Instant opening) {
    return opening.isAfter(now) ? opening : null;
  }
}
