package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.Teams;
import org.textspool.util.Sha256;

/** What has gone, or is to go, under a dedupKey, and which texts have gone to whom lately. */
public record SpentKeys(Transaction tx) {
  /** The longest {@code dedup-for}. */
  public static final Duration LONGEST = Duration.ofDays(366);

  /** The reason that a correction is held with, by which {@code retry} knows it. */
  public static final String CORRECTION =
      "another message has the same dedupKey and a different text; retry sends this one";

  public static final String SENT = "sent";
  public static final String DROPPED = "dropped";
  public static final String IN_DOUBT = "in-doubt";

  /**
   * One text's fate, which is one of the words above, and the message that bore it. Its hash is
   * plain when it is spent, and keyed when it is read.
   */
  public record Spent(long textHash, String fate, String message) {}

  static long hashOf(String team, String recipient, String dedupKey) {
    return Sha256.firstLong(Teams.own(team, "key\n" + recipient + "\n" + dedupKey));
  }

  /** An imported key was spent under the number as it was spelt, which only a repeat can tell. */
  public void adopt(Message message) throws IOException {
    String key = message.dedupKey();
    Recipient to = message.to();
    if (key != null && !to.key().equals(to.address())) {
      tx.update(
          "INSERT INTO dedup_key SELECT ?, text_hash, fate, message, since, keep_until"
              + " FROM dedup_key WHERE hash = ? ON CONFLICT DO NOTHING",
          tx.secret().number(hashOf(message.team(), to.key(), key)),
          tx.secret().number(hashOf(message.team(), to.address(), key)));
    }
  }

  public List<Spent> since(long hash, Instant earliest) throws IOException {
    return tx.query(
        "SELECT text_hash, fate, message FROM dedup_key WHERE hash = ? AND since > ?",
        row -> new Spent(row.number("text_hash"), row.text("fate"), row.text("message")),
        tx.secret().number(hash),
        earliest);
  }

  public void spend(long hash, Spent spent, Instant since, Duration span) throws IOException {
    tx.update(
        "INSERT INTO dedup_key VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (hash, text_hash) DO UPDATE"
            + " SET fate = excluded.fate, message = excluded.message, since = excluded.since,"
            + " keep_until = excluded.keep_until",
        tx.secret().number(hash),
        tx.secret().number(spent.textHash()),
        spent.fate(),
        spent.message(),
        since,
        since.plus(span));
  }

  /** Spends the message's dedupKey, if it has one, from now or from its send time on. */
  public void spendKey(MessageRow row, String fate, Instant now) throws IOException {
    Long key = row.facts().keyHash();
    Instant sendAt = row.facts().sendAt();
    if (key != null) {
      spend(
          key,
          new Spent(row.facts().textHash(), fate, row.id()),
          sendAt != null && sendAt.isAfter(now) ? sendAt : now,
          dedupFor());
    }
  }

  public void forgetDoubt(long hash, String message) throws IOException {
    tx.update(
        "DELETE FROM dedup_key WHERE hash = ? AND message = ? AND fate = ?",
        tx.secret().number(hash),
        message,
        IN_DOUBT);
  }

  /**
   * Of the unsent messages with a key, the one that has it: one that a person has released, or else
   * one that may have gone or has been tried, or else the oldest.
   *
   * @param earliest a file in doubt that was withdrawn before this no longer counts
   */
  public Optional<Spent> holder(long hash, Instant earliest) throws IOException {
    QueueSecret secret = tx.secret();
    return tx.first(
        """
        SELECT id, text_hash, state FROM message WHERE key_hash = ?
          AND (state IN ('waiting', 'sending') OR state = 'held' AND reason <> ?
            OR state = 'withdrawn' AND in_doubt > 0 AND ended_at > ?)
        ORDER BY released DESC, in_doubt > 0 OR state = 'sending' DESC,
          coalesce(result, 'retried') = 'retried', queued_at, file, name LIMIT 1\
        """,
        row -> new Spent(secret.number(row.number("text_hash")), row.text("state"), row.text("id")),
        hash,
        CORRECTION,
        earliest);
  }

  /** The messages with this key that are to be given a request. */
  public List<MessageRow> routedWith(long hash) throws IOException {
    return tx.query(
        "SELECT * FROM message WHERE key_hash = ? AND route <> '' AND node IS NULL"
            + " AND state || '' = 'waiting'",
        MessageColumns::read,
        hash);
  }

  /** The messages with this key whose file has this content and time, whatever its name. */
  public List<MessageRow> lookingLike(long hash, MessageRow.File file) throws IOException {
    return tx.query(
        "SELECT * FROM message WHERE key_hash = ? AND modified = ? AND sha256 = ?",
        MessageColumns::read,
        hash,
        file.version().modifiedNanos(),
        file.sha256());
  }

  /** That of the last run, since a person's commands may not be given the setting. */
  public Duration dedupFor() throws IOException {
    long millis = tx.number("SELECT dedup_for FROM queue");
    return millis == 0 ? LONGEST : Duration.ofMillis(millis);
  }

  public void setDedupFor(Duration span) throws IOException {
    tx.update("UPDATE queue SET dedup_for = ?", span);
  }

  public void prune(Instant now) throws IOException {
    tx.update("DELETE FROM dedup_key WHERE keep_until < ?", now);
  }
}
