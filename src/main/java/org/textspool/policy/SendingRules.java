package org.textspool.policy;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.store.MessageRow;

/**
 * The operator's limits on when and to whom.
 *
 * @param lifetime how long any message is worth sending
 * @param optOut the operator's file, beside the list that the database holds
 */
public record SendingRules(
    @Nullable Duration lifetime,
    @Nullable QuietHours quietHours,
    @Nullable OptOutList optOut,
    Limits limits) {

  /** The earliest of the message's ends of life. A send time starts its life, if that is later. */
  public @Nullable Instant deadline(Schedule schedule, Instant queuedAt) {
    Instant sendAt = schedule.sendAt();
    Instant born = sendAt != null && sendAt.isAfter(queuedAt) ? sendAt : queuedAt;
    Instant deadline = schedule.expiresAt();
    for (Duration life : Arrays.asList(schedule.validity(), lifetime)) {
      if (life != null && (deadline == null || born.plus(life).isBefore(deadline))) {
        deadline = born.plus(life);
      }
    }
    return deadline;
  }

  /** The first moment from the given one on that is outside the quiet hours. */
  public Instant nextOpening(Instant from, Priority priority) {
    return quietHours == null ? from : quietHours.nextOpening(from, priority);
  }

  public Instant nextOpening(Instant from, MessageRow.Facts message) {
    return quietHours == null ? from : quietHours.nextOpening(from, message);
  }

  /** The end of the quiet hours, if they go by the recipient and hold this message back now. */
  public @Nullable Instant ownMorning(MessageRow row, Instant now) {
    if (quietHours == null || !quietHours.isByRecipient() || row.plan().route().isEmpty()) {
      return null;
    }
    Instant opening = quietHours.nextOpening(now, row.facts());
    return opening.isAfter(now) ? opening : null;
  }

  /** The lowest priority that may go now; null if none may. */
  public @Nullable Priority lowestOpen(Instant now) {
    if (!nextOpening(now, Priority.LOW).isAfter(now)) {
      return Priority.LOW;
    }
    return nextOpening(now, Priority.HIGH).isAfter(now) ? null : Priority.HIGH;
  }

  /** Brings the rules up to date; nothing may be sent if this fails. */
  public void refresh() throws OptOutException {
    if (optOut != null) {
      optOut.refresh();
    }
  }

  public boolean hasOptedOut(Recipient recipient) {
    return optOut != null && optOut.contains(recipient);
  }
}
