package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Takes the person out of the past, and leaves what reports count. */
public record PastRows(Transaction tx) {
  /** The row stays, so that a late receipt is known for its message's and stores no reason. */
  static final String CLOSED = Deliveries.FORGOTTEN + ", poll_from = keep_until";

  private static final String GONE = "(erased)";

  /**
   * @param standIn for the recipient, if it has one
   */
  void anonymise(long seq, String standIn) throws IOException {
    tx.update(
        "UPDATE event SET file = ?, recipient = CASE WHEN recipient IS NOT NULL THEN ? END,"
            + " reason = NULL, gateway_id = NULL, reply = NULL, ref = NULL, transliterated = NULL,"
            + " text_hash = NULL, text = NULL WHERE seq = ?",
        GONE,
        standIn,
        seq);
  }

  /**
   * The recipients of some events from before then that are still whole, by the events' numbers.
   */
  public NavigableMap<Long, String> wholeEvents(Instant before, long after) throws IOException {
    NavigableMap<Long, String> events = new TreeMap<>();
    tx.visit(
        "SELECT seq, recipient FROM event WHERE seq > ? AND time < ? AND file <> ? ORDER BY seq"
            + " LIMIT 500",
        row -> events.put(row.number("seq"), row.text("recipient")) == null,
        after,
        before,
        GONE);
    return events;
  }

  public void anonymise(Map<Long, String> standIns) throws IOException {
    for (Map.Entry<Long, String> event : standIns.entrySet()) {
      anonymise(event.getKey(), event.getValue());
    }
  }

  /** Clears some of the other rows from before then, and answers how many. */
  public int expire(Instant before) throws IOException {
    int rows = new ReplyTable(tx).expire(before) + new SentTo(tx).delete("sent_at", before);
    rows +=
        tx.update(
            "DELETE FROM receipt WHERE seq IN (SELECT seq FROM receipt WHERE time < ? LIMIT 1000)",
            before);
    rows +=
        tx.update(
            "DELETE FROM outbox WHERE seq IN (SELECT seq FROM outbox WHERE time < ? AND type LIKE"
                + " 'message.%' LIMIT 1000)",
            before);
    return rows
        + new DlrRequests(tx).pruneBefore(before)
        + tx.update(
            "UPDATE delivery SET "
                + CLOSED
                + " WHERE message IN (SELECT message FROM delivery WHERE sent_at < ? AND file IS"
                + " NOT NULL LIMIT 1000)",
            before);
  }

  /** The messages that have lain in {@code failed/} or {@code held/} since before then. */
  public List<String> shelved(Instant before) throws IOException {
    return tx.query(
        "SELECT id FROM message WHERE (state = 'failed' OR state = 'held') AND ended_at < ? AND"
            + " node IS NULL",
        row -> row.text("id"),
        before);
  }
}
