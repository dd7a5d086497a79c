package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The messages that go one at a time, such as one recipient's. Those behind the first are parked,
 * so that however many they are, they cost nothing and hold up nobody else. Whenever a message of a
 * line changes, the next is let out to be looked at.
 */
public record Lines(Transaction tx) {
  /**
   * Whether {@code o} holds up those after it, given whether the queue is {@code ordered} and the
   * time. One in flight has the lowest rank of all.
   */
  private static final String HOLDS_UP =
      "(o.due <= 0 OR o.kept_by IS NOT NULL OR ? = 1 AND coalesce(o.send_at, 0) <= ?)";

  /** Whether {@code m} is held up. */
  static final String IS_BEHIND =
      "EXISTS (SELECT 1 FROM message o WHERE o.line = m.line AND (o.line_rank, o.queued_at, o.file,"
          + " o.name) < (m.line_rank, m.queued_at, m.file, m.name) AND "
          + HOLDS_UP
          + ")";

  private static final String IN_ORDER = " ORDER BY line_rank, queued_at, file, name LIMIT 1";

  /** A shorter change of a limit's time is not worth writing to every message of a storm. */
  private static final Duration WORTH_UPDATING = Duration.ofMinutes(1);

  private record First(String id, @Nullable String keptBy, Instant until) {}

  public boolean isBehind(MessageRow row, boolean ordered, Instant now) throws IOException {
    return row.plan().line() != null
        && tx.exists(
            "SELECT 1 FROM message m WHERE id = ? AND " + IS_BEHIND, row.id(), ordered, now);
  }

  /** Parks all but the first. If a limit keeps that one back, they are shown with its reason. */
  public void park(long line, boolean ordered, Instant now) throws IOException {
    First first =
        tx.first(
                "SELECT id, kept_by, kept_until FROM message o WHERE line = ? AND "
                    + HOLDS_UP
                    + IN_ORDER,
                row -> new First(row.text("id"), row.textOrNull("kept_by"), row.time("kept_until")),
                line,
                ordered,
                now)
            .orElse(null);
    if (first == null) {
      return;
    }
    tx.update(
        "UPDATE message SET due = -1 WHERE line = ? AND state = 'waiting' AND +due = 0 AND id <> ?",
        line,
        first.id());
    if (first.keptBy() != null) {
      new Alerts(tx).markWaited(line);
      tx.update(
          "UPDATE message SET kept_by = ?, kept_until = ?"
              + " WHERE line = ? AND due = -1 AND coalesce(kept_until, 0) < ?",
          first.keptBy(),
          first.until(),
          line,
          first.until().minus(WORTH_UPDATING));
    }
    // The first may itself have been parked, behind one that has lost its place since.
    tx.update("UPDATE message SET due = 0 WHERE id = ? AND due = -1", first.id());
  }

  /** Has the due copies of a text that has just gone looked at, without a request. */
  public void review(long line, long repeatHash, Instant now) throws IOException {
    tx.update(
        "UPDATE message SET route = '', due = 0, line = NULL, kept_by = NULL, revision = revision +"
            + " 1 WHERE line = ? AND repeat_hash = ? AND state = 'waiting' AND node IS NULL AND"
            + " released = 0 AND coalesce(send_at, 0) <= ?",
        line,
        repeatHash,
        now);
    advance(line);
  }

  /** Lets the next one out, and answers whether there was one. */
  public boolean advance(@Nullable Long line) throws IOException {
    return line != null
        && 0
            < tx.update(
                "UPDATE message SET due = 0, kept_by = NULL, kept_until = NULL"
                    + " WHERE id = (SELECT id FROM message WHERE line = ? AND due = -1"
                    + IN_ORDER
                    + ")",
                line);
  }
}
