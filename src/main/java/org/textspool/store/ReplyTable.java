package org.textspool.store;

import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Reply;
import org.textspool.util.JsonText;

/** The replies that the history keeps, and the files that are still owed for them. */
public record ReplyTable(Transaction tx) {
  private static final String KEPT = " FROM reply WHERE kept_since IS NOT NULL";
  private static final String UNDECIDED = " FROM reply WHERE undecided = 1";
  private static final String OWED = " FROM reply WHERE (content IS NOT NULL OR draft IS NOT NULL)";

  /** A part of the history, newest first. */
  public record Found(long total, List<Reply> replies) {}

  /**
   * A reply of the history.
   *
   * @param seq higher for each later commit
   * @param time when textspool got it
   */
  public record Kept(long seq, Instant time, Reply reply) {
    /** As the event that hooks get. */
    public void writeTo(JsonGenerator json) {
      reply.writeTo(json.write("time", time.toString()).write("event", "received"));
    }
  }

  /** A file that is owed. It has its content until it has a draft. */
  public record Owed(String id, @Nullable String content, @Nullable String draft) {}

  /** Adds a reply to the history, with its text if it has one. */
  public void keep(Reply reply, Instant now) throws IOException {
    put(reply, now, now, null);
  }

  /** From now on its file is owed. The text is stored only until that has a draft. */
  public void owe(Reply reply, Instant now) throws IOException {
    put(reply.withoutText(), now, null, JsonText.pretty(reply::writeTo));
  }

  public List<Owed> owed(int limit) throws IOException {
    return tx.query("SELECT *" + OWED + " ORDER BY seq LIMIT ?", ReplyTable::readOwed, limit);
  }

  public Optional<Owed> owed(String id) throws IOException {
    return tx.first("SELECT *" + OWED + " AND id = ?", ReplyTable::readOwed, id);
  }

  /** Makes this the file's one draft, unless it has or had another. */
  public void offerDraft(String id, String draft) throws IOException {
    tx.update(
        "UPDATE reply SET draft = ?, content = NULL WHERE id = ? AND content IS NOT NULL",
        draft,
        id);
  }

  public void handedOver(String id) throws IOException {
    tx.update("DELETE FROM reply WHERE id = ? AND kept_since IS NULL AND undecided = 0", id);
    tx.update("UPDATE reply SET draft = NULL WHERE id = ?", id);
  }

  /**
   * @param senders none stands for all
   */
  public Found find(Set<String> senders, int offset, int limit) throws IOException {
    String from =
        senders.isEmpty()
            ? KEPT
            : KEPT + " AND sender IN (?" + ", ?".repeat(senders.size() - 1) + ")";
    return new Found(
        tx.number("SELECT COUNT(*)" + from, senders.toArray()),
        tx.query(
            "SELECT *" + from + " ORDER BY received_at DESC, seq DESC LIMIT ? OFFSET ?",
            ReplyTable::read,
            Stream.concat(senders.stream(), Stream.of(limit, offset)).toArray()));
  }

  /**
   * Those after a number that came from one time on and before another, in the order of commits.
   */
  public List<Kept> after(long seq, Instant since, Instant until, int limit) throws IOException {
    return tx.query(
        "SELECT * FROM reply WHERE seq > ? AND kept_since >= ? AND kept_since < ? ORDER BY seq"
            + " LIMIT ?",
        row -> new Kept(row.number("seq"), row.time("kept_since"), read(row)),
        seq,
        since,
        until,
        limit);
  }

  /** The possible STOPs that wait for a person, whatever the history keeps. */
  public Found undecided(int offset, int limit) throws IOException {
    return new Found(
        countUndecided(),
        tx.query(
            "SELECT *" + UNDECIDED + " ORDER BY received_at DESC, seq DESC LIMIT ? OFFSET ?",
            ReplyTable::read,
            limit,
            offset));
  }

  public Optional<Reply> undecided(String id) throws IOException {
    return tx.first("SELECT *" + UNDECIDED + " AND id = ?", ReplyTable::read, id);
  }

  public long countUndecided() throws IOException {
    return tx.number("SELECT COUNT(*)" + UNDECIDED);
  }

  public void markDecided(String id) throws IOException {
    tx.update(
        "DELETE FROM reply WHERE id = ? AND kept_since IS NULL AND content IS NULL AND draft IS"
            + " NULL",
        id);
    tx.update("UPDATE reply SET undecided = 0 WHERE id = ?", id);
  }

  /** The numbers that match a LIKE pattern, and to which a request has left since then. */
  public List<String> writtenTo(String pattern, Instant since) throws IOException {
    return tx.query(
        """
        SELECT recipient FROM event WHERE time >= ? AND kind IN ('sent', 'in-doubt') AND recipient LIKE ?
        UNION SELECT recipient FROM delivery WHERE sent_at >= ? AND recipient LIKE ?
        UNION SELECT recipient FROM message WHERE left_at >= ? AND recipient LIKE ?\
        """,
        row -> row.text("recipient"),
        since,
        pattern,
        since,
        pattern,
        since,
        pattern);
  }

  /** Every reply to come will have a higher number. */
  public long lastSeq() throws IOException {
    return tx.number("SELECT MAX(seq) FROM reply");
  }

  /**
   * Deletes some that came before then, and answers how many. An owed file or decision keeps its
   * row.
   */
  public int prune(Instant before) throws IOException {
    return tx.update(
        "DELETE FROM reply WHERE seq IN (SELECT seq FROM reply WHERE kept_since < ?"
            + " AND content IS NULL AND draft IS NULL AND undecided = 0 LIMIT 1000)",
        before);
  }

  private void put(Reply reply, Instant now, @Nullable Instant keptSince, @Nullable String content)
      throws IOException {
    tx.update(
        "INSERT INTO reply AS r (seq, id, sender, recipient, text, received_at, gateway,"
            + " incomplete, is_binary, kept_since, content, draft, possible_stop, undecided) VALUES"
            + " (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?) ON CONFLICT (id) DO UPDATE SET text ="
            + " COALESCE(excluded.text, r.text), kept_since = COALESCE(excluded.kept_since,"
            + " r.kept_since), content = COALESCE(excluded.content, r.content)",
        // The clock keeps the numbers rising after the table has been empty.
        Math.max(lastSeq() + 1, now.toEpochMilli()),
        reply.id(),
        reply.from(),
        reply.to(),
        reply.text(),
        reply.receivedAt(),
        reply.gateway(),
        reply.incomplete() != null,
        reply.binary() != null,
        keptSince,
        content,
        reply.possibleStop() != null,
        reply.possibleStop() != null);
  }

  private static Owed readOwed(Row row) throws SQLException {
    return new Owed(row.text("id"), row.textOrNull("content"), row.textOrNull("draft"));
  }

  private static Reply read(Row row) throws SQLException {
    return new Reply(
        row.text("id"),
        row.text("sender"),
        row.text("recipient"),
        row.textOrNull("text"),
        row.time("received_at"),
        row.text("gateway"),
        row.flag("incomplete") ? true : null,
        row.flag("is_binary") ? true : null,
        row.flag("possible_stop") ? true : null);
  }
}
