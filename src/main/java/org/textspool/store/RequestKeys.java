package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** The requests that were queued under an idempotency key. A row commits its staged files. */
public record RequestKeys(Transaction tx) {
  /**
   * @param request a digest, which tells a repeat from another request under the same key
   * @param batch the name under which its files were staged
   */
  public record Entry(
      String hash, String request, String answer, String batch, Instant keepUntil) {}

  /** Also one that has expired. */
  public Optional<Entry> find(String hash) throws IOException {
    return tx.first(
        "SELECT * FROM request_key WHERE hash = ?",
        row ->
            new Entry(
                hash,
                row.text("request"),
                row.text("answer"),
                row.text("batch"),
                row.time("keep_until")),
        hash);
  }

  /** Answers false if the key is taken, or if the batch has been abandoned. */
  public boolean add(Entry entry) throws IOException {
    return 0
        < tx.update(
            "INSERT INTO request_key VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            entry.hash(),
            entry.request(),
            entry.answer(),
            entry.batch(),
            entry.keepUntil());
  }

  public boolean isCommitted(String batch) throws IOException {
    return tx.exists("SELECT 1 FROM request_key WHERE batch = ? AND hash <> batch", batch);
  }

  /** Bars a writer that is only slow from committing. Answers false if it has done so already. */
  public boolean abandon(String batch, Instant keepUntil) throws IOException {
    add(new Entry(batch, "", "", batch, keepUntil));
    return !isCommitted(batch);
  }

  /** Does nothing if the key has passed to another request. */
  public void remove(Entry entry) throws IOException {
    tx.update("DELETE FROM request_key WHERE batch = ?", entry.batch());
  }

  /** Deletes some keys that had expired by then, and answers whether there may be more. */
  public boolean prune(Instant then) throws IOException {
    return 0
        < tx.update(
            "DELETE FROM request_key WHERE hash IN (SELECT hash FROM request_key WHERE keep_until <"
                + " ? LIMIT 1000)",
            then);
  }
}
