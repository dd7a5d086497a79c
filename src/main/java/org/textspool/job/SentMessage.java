package org.textspool.job;

import java.time.Instant;
import org.textspool.routing.Assessment;
import org.textspool.schedule.RetryState;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Past;

/**
 * A message that its gateway has taken.
 *
 * @param row as its attempt left it
 * @param outcome the write that records it as sent
 */
record SentMessage(
    ClaimedMessage message,
    MessageRow row,
    RetryState state,
    Assessment assessment,
    Database.Pending<Recorded> outcome) {
  /**
   * The writer's item. Each worker's chunk holds hundreds, so it has only what the deletion needs.
   */
  record Item(Mover.Move deletion, Database.Pending<Recorded> outcome) {}

  Item item() {
    MessageRow sent =
        new MessageRow(
            row.id(),
            MessageRow.State.SENT,
            row.revision(),
            row.node(),
            row.file(),
            MessageRow.Facts.none(row.facts().team()),
            MessageRow.Plan.UNREAD,
            Past.NONE,
            "",
            Instant.EPOCH);
    return new Item(new Mover.Move(sent, message.claim()), outcome);
  }

  enum Recorded {
    ALONE,
    /** A message that stood behind it may go now. */
    WITH_NEXT_IN_LINE,
    /** This node was taken for dead first. */
    TOO_LATE
  }
}
