package org.textspool.job;

import org.textspool.routing.Assessment;
import org.textspool.schedule.RetryState;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;

/**
 * The writer's item: a message that its gateway has taken.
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
  enum Recorded {
    ALONE,
    /** A message that stood behind it may go now. */
    WITH_NEXT_IN_LINE,
    /** This node was taken for dead first. */
    TOO_LATE
  }
}
