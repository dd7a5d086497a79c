package org.textspool.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.textspool.message.Reply;

/** The ids of the texts that gateways brought lately, and the parts that wait for others. */
public record ReplyParts(Transaction tx) {
  private static final HexFormat HEX = HexFormat.of();

  /**
   * What one call brought. A whole text is the only part of itself.
   *
   * @param id the same when the gateway repeats the call
   * @param place from 1 to the total
   * @param reply with the text of this part. That of the first part to come names the whole.
   * @param fromNumber whether the sender is a number for certain, and so can opt out
   * @param since when it came, by our clock
   */
  public record Part(
      String id, int place, int total, Reply reply, boolean fromNumber, Instant since) {}

  /** Remembers the id of a text or part as a keyed hash, and answers whether it is new. */
  public boolean markSeen(String id, Instant now) throws IOException {
    return 0
        < tx.update(
            "INSERT INTO reply_part (id, since) VALUES (?, ?) ON CONFLICT (id) DO NOTHING",
            tx.secret().hex(id),
            now);
  }

  /** Keeps a part that has been marked as seen, under the name that it shares with the others. */
  public void keep(String name, Part part) throws IOException {
    Reply reply = part.reply();
    String text = requireNonNull(reply.text());
    ByteBuffer units = ByteBuffer.allocate(2 * text.length());
    units.asCharBuffer().put(text);
    tx.update(
        "UPDATE reply_part SET name = ?, place = ?, total = ?, from_number = ?, reply_id = ?,"
            + " sender = ?, recipient = ?, text = ?, received_at = ?, gateway = ?, is_binary = ?"
            + " WHERE id = ?",
        name,
        part.place(),
        part.total(),
        part.fromNumber(),
        reply.id(),
        reply.from(),
        reply.to(),
        HEX.formatHex(units.array()),
        reply.receivedAt(),
        reply.gateway(),
        reply.binary() != null,
        tx.secret().hex(part.id()));
  }

  /** In the order in which they came. */
  public List<Part> waiting(String name) throws IOException {
    return tx.query("SELECT * FROM reply_part WHERE name = ? ORDER BY seq", ReplyParts::read, name);
  }

  /** Some names under which a part has waited since then or longer. */
  public List<String> overdue(Instant since) throws IOException {
    return tx.query(
        "SELECT name FROM reply_part WHERE name IS NOT NULL GROUP BY name HAVING MIN(since) <= ?"
            + " LIMIT 100",
        row -> row.text("name"),
        since);
  }

  /** Whether any part is {@link #overdue}, or any id is to be forgotten. */
  public boolean hasAny(Instant overdue, Instant forgotten) throws IOException {
    return !overdue(overdue).isEmpty()
        || tx.exists("SELECT 1 FROM reply_part WHERE since < ? LIMIT 1", forgotten);
  }

  /** Leaves of these parts only what a repeat is known by. */
  public void close(String name) throws IOException {
    tx.update(
        "UPDATE reply_part SET name = NULL, sender = NULL, recipient = NULL, text = NULL WHERE name"
            + " = ?",
        name);
  }

  /** Forgets some ids that came before then. */
  public void forget(Instant before) throws IOException {
    tx.update(
        "DELETE FROM reply_part WHERE seq IN (SELECT seq FROM reply_part WHERE since < ? AND name"
            + " IS NULL LIMIT 1000)",
        before);
  }

  private static Part read(Row row) throws SQLException {
    String text = ByteBuffer.wrap(HEX.parseHex(row.text("text"))).asCharBuffer().toString();
    Reply reply =
        new Reply(
            row.text("reply_id"),
            row.text("sender"),
            row.text("recipient"),
            text,
            row.time("received_at"),
            row.text("gateway"),
            null,
            row.flag("is_binary") ? true : null,
            null,
            null,
            null);
    return new Part(
        row.text("id"),
        row.count("place"),
        row.count("total"),
        reply,
        row.flag("from_number"),
        row.time("since"));
  }
}
