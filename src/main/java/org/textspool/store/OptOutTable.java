package org.textspool.store;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.textspool.message.OptOut;
import org.textspool.message.Recipient;

/**
 * textspool's own opt-out list, with a row for each phone's {@link Recipient#key}. The rules for
 * changing it are in {@link OptOuts}.
 */
public record OptOutTable(Transaction tx) {
  private static final String MATCHING =
      " FROM opt_out WHERE in_force = 1 AND (number = ? OR number LIKE ?)";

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
        "SELECT * FROM opt_out WHERE number = ?",
        row -> new Standing(read(row), row.flag("in_force"), row.time("stated_at")),
        Recipient.keyOf(number));
  }

  /** Replaces whatever the list said of the number. */
  public void put(Standing standing) throws IOException {
    OptOut change = standing.change();
    tx.update(
        "INSERT INTO opt_out VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET"
            + " in_force = excluded.in_force, since = excluded.since, source = excluded.source,"
            + " reason = excluded.reason, changed_by = excluded.changed_by,"
            + " stated_at = excluded.stated_at",
        Recipient.keyOf(change.number()),
        standing.inForce(),
        change.since(),
        change.source(),
        change.reason(),
        change.by(),
        standing.statedAt());
  }

  /** The entries that are that number, or that hold those characters. */
  public Found find(String number, String part, int offset, int limit) throws IOException {
    String pattern = part.matches("[+0-9]*") ? "%" + part + "%" : "";
    return new Found(
        tx.number("SELECT COUNT(*)" + MATCHING, number, pattern),
        tx.query(
            "SELECT *" + MATCHING + " ORDER BY since DESC, number DESC LIMIT ? OFFSET ?",
            OptOutTable::read,
            number,
            pattern,
            limit,
            offset));
  }

  /** The next entries in the order of their numbers, which no change to the list disturbs. */
  public List<OptOut> after(String number, int limit) throws IOException {
    return tx.query(
        "SELECT * FROM opt_out WHERE number > ? AND in_force > 0 ORDER BY number LIMIT ?",
        OptOutTable::read,
        number,
        limit);
  }

  private static OptOut read(Row row) throws SQLException {
    return new OptOut(
        row.text("number"),
        row.time("since"),
        row.text("source"),
        row.text("reason"),
        row.text("changed_by"));
  }

  public boolean isInForce(String number) throws IOException {
    return tx.exists(
        "SELECT 1 FROM opt_out WHERE number = ? AND in_force = 1", Recipient.keyOf(number));
  }

  public boolean isEmpty() throws IOException {
    return !tx.exists("SELECT 1 FROM opt_out LIMIT 1");
  }
}
