package org.textspool.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.textspool.message.Recipient;

/**
 * The messages that tell an alert's state, and the latest that each recipient has been told. One
 * that is older than that must not go, since its state would be the last word.
 */
public record Alerts(Transaction tx) {
  private static final Duration KEPT = Duration.ofDays(30);

  /** Whether a later message about the alert of {@code m} has gone, or may have. */
  private static final String OUTDATED =
      "(EXISTS (SELECT 1 FROM alert a WHERE a.hash = m.alert AND (a.queued_at > m.queued_at OR"
          + " a.message = m.digest)) OR EXISTS (SELECT 1 FROM message o WHERE o.alert = m.alert AND"
          + " o.queued_at > m.queued_at AND o.in_doubt > 0 AND o.state IN ('waiting', 'sending',"
          + " 'held')))";

  /** Why the message has nothing left to tell, if so. */
  public Optional<String> whyOutdated(MessageRow row) throws IOException {
    return tx.first(
        "SELECT CASE WHEN digest = (SELECT a.message FROM alert a WHERE a.hash = m.alert) THEN"
            + " digest END AS digest FROM message m WHERE id = ? AND "
            + OUTDATED,
        found ->
            found.textOrNull("digest") == null
                ? "a later text about its alert has taken its place"
                : "it went in the digest " + found.text("digest"),
        row.id());
  }

  /** Whether the last text about its alert was the same, and went after that moment. */
  public boolean repeats(MessageRow row, Instant earliest) throws IOException {
    return tx.exists(
        "SELECT 1 FROM alert WHERE hash = ? AND text_hash = ? AND sent_at > ?",
        row.facts().alert(),
        tx.secret().number(row.facts().textHash()),
        earliest);
  }

  public boolean wasTold(MessageRow row) throws IOException {
    return tx.exists("SELECT 1 FROM alert WHERE hash = ?", row.facts().alert());
  }

  /** Whether another about its alert is in flight, and is no less urgent or is later. */
  public boolean hasOtherInFlight(MessageRow row) throws IOException {
    return tx.exists(
        "SELECT 1 FROM message o WHERE alert = ? AND (priority <= ? OR queued_at > ?) AND (state ||"
            + " '' = 'sending' OR EXISTS (SELECT 1 FROM message d WHERE d.id = o.digest AND d.state"
            + " = 'sending'))",
        row.facts().alert(),
        MessageColumns.rankOf(row.facts().priority()),
        row.file().queuedAt());
  }

  /**
   * The other alerts that wait with one that a limit has kept back, oldest first. Once it is in
   * doubt it takes on no more, since a gateway that has its id would drop the new text.
   */
  public List<MessageRow> waitingWith(MessageRow first, Instant now) throws IOException {
    return tx.query(
        "SELECT m.* FROM message m JOIN message f ON f.line = m.line AND f.id <> m.id WHERE f.id ="
            + " ? AND f.waited = 1 AND (f.in_doubt = 0 OR m.digest = f.id) AND m.alert IS NOT NULL"
            + " AND m.state = 'waiting' AND m.route <> '' AND m.confirmed = 0 AND (m.priority = 0)"
            + " = (f.priority = 0) AND coalesce(m.send_at, 0) <= ? AND (m.deadline IS NULL OR"
            + " m.deadline > ?) AND NOT "
            + OUTDATED
            + " ORDER BY m.queued_at, m.file LIMIT 5000",
        MessageColumns::read,
        first.id(),
        now,
        now);
  }

  /** Notes which others a request that is about to leave tells of, and its length with them. */
  public void carry(MessageRow leaving, List<MessageRow> others) throws IOException {
    tx.update(
        "UPDATE message SET digest = NULL WHERE digest = ? OR id = ?", leaving.id(), leaving.id());
    tx.update(
        "UPDATE message SET segments = ? WHERE id = ?", leaving.plan().segments(), leaving.id());
    if (!others.isEmpty()) {
      // Those for which it has no room are to go as a digest too.
      markWaited(requireNonNull(leaving.plan().line()));
    }
    for (MessageRow other : others) {
      tx.update(
          "UPDATE message SET digest = ? WHERE id = ? AND sha256 = ?",
          leaving.id(),
          other.id(),
          other.file().sha256());
    }
  }

  /** Records what a message has told, and has those that it outdates removed without a request. */
  public void told(MessageRow sent, Instant now) throws IOException {
    List<MessageRow> all = new ArrayList<>(List.of(sent));
    all.addAll(
        tx.query(
            "SELECT * FROM message WHERE digest = ? AND alert IS NOT NULL",
            MessageColumns::read,
            sent.id()));
    for (MessageRow row : all) {
      tx.update(
          "INSERT INTO alert AS a VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (hash) DO UPDATE SET"
              + " queued_at = excluded.queued_at, text_hash = excluded.text_hash, message ="
              + " excluded.message, sent_at = excluded.sent_at WHERE a.queued_at <="
              + " excluded.queued_at",
          row.facts().alert(),
          row.file().queuedAt(),
          tx.secret().number(row.facts().textHash()),
          sent.id(),
          now,
          tx.secret().number(Recipient.keyOf(requireNonNull(row.facts().recipient()))));
    }
    for (Long alert : all.stream().map(row -> row.facts().alert()).distinct().toList()) {
      for (MessageRow row :
          tx.query(
              "SELECT * FROM message m WHERE alert = ? AND id <> ? AND state || '' = 'waiting' AND"
                  + " node IS NULL AND "
                  + OUTDATED,
              MessageColumns::read,
              alert,
              sent.id())) {
        new Messages(tx).save(row.with(row.plan().withoutRequest()));
      }
    }
  }

  void markWaited(long line) throws IOException {
    tx.update(
        "UPDATE message SET waited = 1 WHERE line = ? AND alert IS NOT NULL AND waited = 0", line);
  }

  public void prune(Instant now) throws IOException {
    tx.update("DELETE FROM alert WHERE sent_at < ?", now.minus(KEPT));
  }
}
