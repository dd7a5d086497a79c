package org.textspool.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.message.OptOut;
import org.textspool.message.Recipient;

/**
 * textspool's own opt-out list, with a row for each phone's {@link Recipient#key}. The rules for
 * changing it are in {@link OptOuts}.
 */
public record OptOutTable(Transaction tx) {
  private static final String MATCHING =
      " FROM opt_out WHERE in_force = 1 AND (number IN (?, ?) OR number LIKE ? AND number > '$')";

  /**
   * What the list says of a number.
   *
   * @param change the one that has it on the list, or else the one that took it off
   * @param statedAt when, by a gateway's clock, the number last asked to stop or to start
   */
  public record Standing(OptOut change, boolean inForce, Instant statedAt) {}

  /** A part of the list, newest first. */
  public record Found(long total, List<OptOut> optOuts) {}

  public Optional<Standing> standing(String number) throws IOException {
    return tx.first(
        "SELECT * FROM opt_out WHERE number IN (?, ?)",
        row -> new Standing(read(row, number), row.flag("in_force"), row.time("stated_at")),
        Recipient.keyOf(number),
        concealed(number));
  }

  /** Replaces whatever the list said of the number. */
  public void put(Standing standing) throws IOException {
    OptOut change = standing.change();
    String hash = concealed(change.number());
    // Whoever was erased stays unnamed, unless they come back and then opt out anew.
    boolean erased =
        tx.exists("SELECT 1 FROM opt_out WHERE number = ?", hash)
            && 0 == tx.update("DELETE FROM opt_out WHERE number = ? AND in_force = 0", hash);
    tx.update(
        "INSERT INTO opt_out AS o (number, in_force, since, source, reason, changed_by, stated_at)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET in_force ="
            + " excluded.in_force, since = excluded.since, source = excluded.source, reason = CASE"
            + " WHEN o.number < '$' THEN o.reason ELSE excluded.reason END, changed_by ="
            + " excluded.changed_by, stated_at = excluded.stated_at",
        erased ? hash : Recipient.keyOf(change.number()),
        standing.inForce(),
        change.since(),
        change.source(),
        change.reason(),
        change.by(),
        standing.statedAt());
  }

  /**
   * Keeps of an opt-out only a keyed hash of its number, with a stand-in as its reason for reports
   * to go by, and of one that has ended nothing.
   */
  void conceal(String number, String standIn) throws IOException {
    String key = Recipient.keyOf(number);
    tx.update("DELETE FROM opt_out WHERE number IN (?, ?) AND in_force = 0", key, concealed(key));
    tx.update(
        "UPDATE opt_out SET number = ?, reason = ?, confirmation = NULL, confirmation_sha256 ="
            + " NULL WHERE number = ?",
        concealed(key),
        standIn,
        key);
  }

  /** The entries that are that number, or that hold those characters. */
  public Found find(String number, String part, int offset, int limit) throws IOException {
    String pattern = part.matches("[+0-9]*") ? "%" + part + "%" : "";
    return new Found(
        tx.number("SELECT COUNT(*)" + MATCHING, number, concealed(number), pattern),
        tx.query(
            "SELECT *" + MATCHING + " ORDER BY since DESC, number DESC LIMIT ? OFFSET ?",
            row -> read(row, number),
            number,
            concealed(number),
            pattern,
            limit,
            offset));
  }

  /** The next entries in the order of their numbers, which no change to the list disturbs. */
  public List<OptOut> after(String number, int limit) throws IOException {
    return tx.query(
        "SELECT * FROM opt_out WHERE number > ? AND in_force > 0 ORDER BY number LIMIT ?",
        row -> read(row, ""),
        number.isEmpty() ? "$" : number,
        limit);
  }

  /** It sorts before a dollar sign, and every number after. */
  private String concealed(String number) throws IOException {
    return "#" + tx.secret().hex(Recipient.keyOf(number));
  }

  private static OptOut read(Row row, String asked) throws SQLException {
    return new OptOut(
        row.text("number").startsWith("#") ? Recipient.keyOf(asked) : row.text("number"),
        row.time("since"),
        row.text("source"),
        row.text("reason"),
        row.text("changed_by"));
  }

  public boolean isInForce(String number) throws IOException {
    return tx.exists(
        "SELECT 1 FROM opt_out WHERE number IN (?, ?) AND in_force = 1",
        Recipient.keyOf(number),
        concealed(number));
  }

  public boolean isEmpty() throws IOException {
    return tx.isEmpty("opt_out");
  }

  /** Whether the list keeps this message from going, as it does all but a STOP's confirmation. */
  public boolean bars(MessageRow row) throws IOException {
    String number = requireNonNull(row.facts().recipient());
    return !isEmpty() && (bars(Recipient.keyOf(number), row) || bars(concealed(number), row));
  }

  /** One spelling at a time, since SQLite builds a table for each list after IN. */
  private boolean bars(String number, MessageRow row) throws IOException {
    return tx.exists(
        "SELECT 1 FROM opt_out WHERE number = ? AND in_force = 1"
            + " AND (confirmation IS NULL OR confirmation <> ? OR confirmation_sha256 <> ?)",
        number,
        row.id(),
        row.file().sha256());
  }

  /** Lets one file pass, and only with this very content. */
  public void allowConfirmation(String number, String id, String sha256) throws IOException {
    tx.update(
        "UPDATE opt_out SET confirmation = ?, confirmation_sha256 = ? WHERE number IN (?, ?)",
        id,
        sha256,
        Recipient.keyOf(number),
        concealed(number));
  }

  /** A confirmation that has gone, or was dropped, must not pass again as a copy of its file. */
  void endConfirmation(MessageEvent event) throws IOException {
    MessageEvent.Content content = event.content();
    if (content != null && (event.kind() == Event.SENT || event.kind() == Event.DROPPED)) {
      tx.update(
          "UPDATE opt_out SET confirmation = NULL, confirmation_sha256 = NULL WHERE number IN (?,"
              + " ?) AND confirmation = ?",
          Recipient.keyOf(content.to()),
          concealed(content.to()),
          event.id());
    }
  }
}
