package org.textspool.store;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The events that one hook has yet to take, and those that it has set aside.
 *
 * <p>SQLite gives a deleted row's number to another, and a holder of the hook's lease that was
 * frozen may come back with an old one. So a row is named by its number and its data.
 */
public record HookBacklog(Transaction tx, String hook) {
  private static final int MOST_AT_ONCE = 100;
  private static final String THAT_ROW = " WHERE seq = ? AND hook = ? AND data = ?";

  /**
   * An event that waits.
   *
   * @param refusedSince null if it never was
   * @param overtaken the hook has taken another event since it last refused this one
   * @param strikes how often it was refused after being overtaken
   */
  public record Entry(
      long seq,
      String subject,
      String data,
      @Nullable Instant refusedSince,
      int refusals,
      boolean overtaken,
      int strikes) {}

  /** An event that was given up. */
  public record SetAside(String data, String reason) {}

  /**
   * The oldest of those that were never refused, but for any behind a refused one of its subject.
   */
  public List<Entry> fresh() throws IOException {
    return tx.query(
        """
        SELECT * FROM outbox o WHERE hook = ? AND state = 'new' AND NOT EXISTS (SELECT 1
          FROM outbox r WHERE r.state = 'refused' AND r.hook = o.hook AND r.subject = o.subject)
        ORDER BY due, seq LIMIT ?\
        """,
        HookBacklog::entryIn,
        hook,
        MOST_AT_ONCE);
  }

  /** The refused events whose wait is over, or ends after a time that no wait can reach. */
  public List<Entry> dueAgain(Instant now, Instant unreachable) throws IOException {
    return tx.query(
        "SELECT * FROM outbox WHERE hook = ? AND state = 'refused' AND (due <= ? OR due > ?)"
            + " ORDER BY due, seq LIMIT ?",
        HookBacklog::entryIn,
        hook,
        now,
        unreachable,
        MOST_AT_ONCE);
  }

  /** The first sign that the receiver is back ends the wait of all that it had refused. */
  public void taken(List<Entry> entries) throws IOException {
    for (Entry entry : entries) {
      tx.update("DELETE FROM outbox" + THAT_ROW, entry.seq(), hook, entry.data());
    }
    tx.update(
        "UPDATE outbox SET overtaken = 1, due = CASE WHEN strikes = 0 THEN 0 ELSE due END"
            + " WHERE hook = ? AND state = 'refused' AND overtaken = 0",
        hook);
    noteWhetherFailing();
  }

  public void refused(Entry entry, Instant now, int strikes, Instant due) throws IOException {
    tx.update(
        "UPDATE outbox SET state = 'refused', refused_since = coalesce(refused_since, ?),"
            + " refusals = refusals + 1, overtaken = 0, strikes = ?, due = ?"
            + THAT_ROW,
        now,
        strikes,
        due,
        entry.seq(),
        hook,
        entry.data());
  }

  /**
   * The receiver took nothing, so that others went before the event no longer counts against it.
   */
  public void unavailable(Entry entry) throws IOException {
    tx.update("UPDATE outbox SET overtaken = 0" + THAT_ROW, entry.seq(), hook, entry.data());
  }

  public void giveUp(Entry entry, String reason) throws IOException {
    tx.update(
        "UPDATE outbox SET state = 'aside', due = 0, reason = ?" + THAT_ROW,
        reason,
        entry.seq(),
        hook,
        entry.data());
    noteWhetherFailing();
  }

  /** Ends the wait of every refused event. */
  public void hurry() throws IOException {
    tx.update("UPDATE outbox SET due = 0, refusals = 0 WHERE hook = ? AND state = 'refused'", hook);
  }

  public boolean isFailing() throws IOException {
    return tx.exists("SELECT 1 FROM hook WHERE name = ? AND failing = 1", hook);
  }

  /** Oldest first. */
  public List<SetAside> setAside(int offset, int limit) throws IOException {
    return tx.query(
        "SELECT data, reason FROM outbox WHERE hook = ? AND state = 'aside'"
            + " ORDER BY due, seq LIMIT ? OFFSET ?",
        row -> new SetAside(row.text("data"), row.text("reason")),
        hook,
        limit,
        offset);
  }

  /** Gives the events that are set aside a fresh start, and counts them. */
  public int resend() throws IOException {
    return tx.update(
        "UPDATE outbox SET state = 'new', refused_since = NULL, refusals = 0, overtaken = 0,"
            + " strikes = 0, reason = NULL WHERE hook = ? AND state = 'aside'",
        hook);
  }

  /** Deletes the events that are set aside, and counts them. Lost days are forgotten too. */
  public int clear() throws IOException {
    tx.update("UPDATE hook SET lost_days = 0 WHERE name = ?", hook);
    return tx.update("DELETE FROM outbox WHERE hook = ? AND state = 'aside'", hook);
  }

  /** Deletes some of the events from before this time, and notes and gives their days as lost. */
  public Set<LocalDate> expire(Instant before) throws IOException {
    Set<LocalDate> days =
        new TreeSet<>(
            tx.query(
                "DELETE FROM outbox WHERE seq IN (SELECT seq FROM outbox WHERE hook = ?"
                    + " AND state <> 'aside' AND time < ? ORDER BY seq LIMIT 1000) RETURNING time",
                row -> LocalDate.ofInstant(row.time("time"), ZoneOffset.UTC),
                hook,
                before));
    for (LocalDate day : days) {
      new HookTable(tx).lost(hook, day);
    }
    return days;
  }

  private void noteWhetherFailing() throws IOException {
    tx.update(
        "UPDATE hook SET failing = 0 WHERE name = ? AND failing = 1"
            + " AND NOT EXISTS (SELECT 1 FROM outbox WHERE hook = ? AND state = 'refused')",
        hook,
        hook);
  }

  private static Entry entryIn(Row row) throws SQLException {
    return new Entry(
        row.number("seq"),
        row.text("subject"),
        row.text("data"),
        row.timeOrNull("refused_since"),
        row.count("refusals"),
        row.flag("overtaken"),
        row.count("strikes"));
  }
}
