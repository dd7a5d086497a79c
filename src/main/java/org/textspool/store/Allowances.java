package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** What has been spent of each limit. Hashes are stored keyed, since a number can be guessed. */
public record Allowances(Transaction tx) {
  /** A negative amount gives back. */
  public void spend(long hash, Instant at, long amount, Instant keepUntil) throws IOException {
    tx.update(
        "INSERT INTO allowance AS a VALUES (?, ?, ?, ?) ON CONFLICT (hash, spent_at) DO UPDATE"
            + " SET amount = a.amount + excluded.amount",
        tx.secret().number(hash),
        at,
        amount,
        keepUntil);
  }

  public long total(long hash) throws IOException {
    return Math.max(
        0, tx.number("SELECT sum(amount) FROM allowance WHERE hash = ?", tx.secret().number(hash)));
  }

  /** The latest moment from which on so much has been spent, if that is after the earliest. */
  public Optional<Instant> spentSince(long hash, long amount, Instant earliest) throws IOException {
    return tx.first(
        "SELECT spent_at FROM (SELECT spent_at, sum(amount) OVER (ORDER BY spent_at DESC) AS spent"
            + " FROM allowance WHERE hash = ? AND spent_at > ?) later WHERE spent >= ?"
            + " ORDER BY spent_at DESC LIMIT 1",
        row -> row.time("spent_at"),
        tx.secret().number(hash),
        earliest,
        amount);
  }

  public void prune(Instant now) throws IOException {
    tx.update("DELETE FROM allowance WHERE keep_until < ?", now);
  }
}
