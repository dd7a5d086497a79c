package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Disk;

/** What tells that a queue has been restored, and the rows that this puts in doubt. */
public record Restores(Transaction tx) {
  /**
   * Where the queue was last used.
   *
   * @param folder as {@link Disk#identity} gave it; empty if it is not known
   * @param database the same for its database
   * @param takenAt when the backup or copy was taken, until its messages have all been held
   */
  public record Origin(String folder, String database, @Nullable Instant takenAt) {}

  public Origin origin() throws IOException {
    return tx.first(
            "SELECT * FROM queue",
            row ->
                new Origin(
                    row.text("folder_id"), row.text("database_id"), row.timeOrNull("taken_at")))
        .orElseThrow();
  }

  public void save(Origin origin) throws IOException {
    tx.update(
        "UPDATE queue SET folder_id = ?, database_id = ?, taken_at = ?",
        origin.folder(),
        origin.database(),
        origin.takenAt());
  }

  /** The latest sign of a sender's life. */
  public Instant lastActive() throws IOException {
    return Instant.ofEpochMilli(
        tx.number(
            "SELECT coalesce((SELECT max(heartbeat) FROM node),"
                + " (SELECT max(written) FROM node_status), now_ms())"));
  }

  /** Forgets all other nodes, and returns what they had in hand as this one's. */
  public List<MessageRow> takeOverAll(String node) throws IOException {
    tx.update("DELETE FROM node WHERE token <> ?", node);
    tx.update("UPDATE node_status SET running = 0");
    tx.update("UPDATE message SET node = ? WHERE node IS NOT NULL", node);
    return new Messages(tx).inHandOf(node);
  }

  /** Some of the waiting messages that are not scheduled for later, from after this id on. */
  public List<MessageRow> dueBy(Instant time, String after) throws IOException {
    return tx.query(
        "SELECT * FROM message WHERE id > ? AND state || '' = 'waiting' AND node IS NULL"
            + " AND coalesce(send_at, 0) <= ? ORDER BY id LIMIT 250",
        MessageColumns::read,
        after,
        time);
  }

  /** Those in this state whose reason begins so. */
  public long count(MessageRow.State state, String reason) throws IOException {
    return tx.number(
        "SELECT count(*) FROM message WHERE state = ? AND reason LIKE ?",
        state.label(),
        reason + "%");
  }

  /** The messages that have a file to keep, and pass the test. */
  public List<MessageRow> unsent(Predicate<MessageRow> wanted) throws IOException {
    List<MessageRow> rows = new ArrayList<>();
    tx.visit(
        "SELECT * FROM message WHERE state IN ('waiting', 'sending', 'failed', 'held')",
        found -> {
          MessageRow row = MessageColumns.read(found);
          return !wanted.test(row) || rows.add(row);
        });
    return rows;
  }
}
