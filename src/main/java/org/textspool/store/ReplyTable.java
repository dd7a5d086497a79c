package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Reply;
import org.textspool.message.Teams;

/** The replies that the history keeps, and those that wait for a person. */
public record ReplyTable(Transaction tx) {
  private static final String SOME_OLD =
      "seq IN (SELECT seq FROM reply WHERE kept_since < ? AND undecided = 0 ORDER BY kept_since,"
          + " seq LIMIT 1000)";
  private static final String UNDECIDED = " FROM reply WHERE undecided = 1";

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

  /** Adds a reply to the history, with its text if it has one. */
  public void keep(Reply reply, Instant now) throws IOException {
    put(reply, now, now);
  }

  /** For a possible STOP that the history does not keep. */
  public void keepUntilDecided(Reply reply, Instant now) throws IOException {
    put(reply.withoutText(), now, null);
  }

  /** Notes what a reply that is kept has said and done, for searches and reports. */
  public void classify(String id, @Nullable String keyword, boolean optedOut) throws IOException {
    tx.update("UPDATE reply SET keyword = ?, opted_out = ? WHERE id = ?", keyword, optedOut, id);
  }

  /**
   * Those after a number that came from one time on and before another, in the order of commits.
   */
  public List<Kept> after(long seq, Instant since, Instant until, int limit) throws IOException {
    return tx.query(
        "SELECT * FROM reply WHERE seq > ? AND kept_since >= ? AND kept_since < ? ORDER BY seq"
            + " LIMIT ?",
        row -> readKept(row, true),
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
    tx.update("DELETE FROM reply WHERE id = ? AND kept_since IS NULL", id);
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

  /** Deletes some that came before then, and answers how many. An owed decision keeps its row. */
  public int prune(Instant before) throws IOException {
    return tx.update("DELETE FROM reply WHERE " + SOME_OLD, before)
        + tx.update("DELETE FROM erased_reply WHERE time < ?", before);
  }

  /** As {@link #prune}, but reports still count them. */
  int expire(Instant before) throws IOException {
    return erase(SOME_OLD, before, "");
  }

  /** Leaves what reports count, with a stand-in for the sender, and answers how many there were. */
  int erase(String condition, Object value, String standIn) throws IOException {
    tx.update(
        "INSERT INTO erased_reply SELECT kept_since, gateway, ?, team, opted_out FROM reply"
            + " WHERE kept_since IS NOT NULL AND "
            + condition,
        standIn,
        value);
    return tx.update("DELETE FROM reply WHERE " + condition, value);
  }

  private void put(Reply reply, Instant now, @Nullable Instant keptSince) throws IOException {
    Reply.InReplyTo message = reply.inReplyTo();
    tx.update(
        "INSERT INTO reply AS r (seq, id, sender, recipient, text, received_at, gateway,"
            + " incomplete, is_binary, kept_since, possible_stop, undecided, message, ref, team)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            + " SET text = COALESCE(excluded.text, r.text),"
            + " kept_since = COALESCE(excluded.kept_since, r.kept_since)",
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
        reply.possibleStop() != null,
        reply.possibleStop() != null,
        message == null ? null : message.id(),
        message == null ? null : message.ref(),
        requireNonNullElse(reply.team(), Teams.NONE));
  }

  /** For a query that selects all columns of replies that the history has. */
  public static Kept readKept(Row row, boolean withText) throws SQLException {
    Reply reply = withText ? read(row) : read(row).withoutText();
    return new Kept(row.number("seq"), row.time("kept_since"), reply);
  }

  private static Reply read(Row row) throws SQLException {
    String message = row.textOrNull("message");
    return new Reply(
        row.text("id"),
        row.text("sender"),
        row.text("recipient"),
        row.textOrNull("text"),
        row.time("received_at"),
        row.text("gateway"),
        row.flag("incomplete") ? true : null,
        row.flag("is_binary") ? true : null,
        row.flag("possible_stop") ? true : null,
        message == null ? null : new Reply.InReplyTo(message, row.textOrNull("ref")),
        row.text("team"));
  }
}
