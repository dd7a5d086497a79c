package org.textspool.store;

import java.io.IOException;
import java.util.List;
import org.textspool.spool.ImportId;

/**
 * The rows of imports whose messages have been dropped, until the queue's {@code .imports} folder
 * has them too. An import reads them there, since it needs no database.
 */
public record TakenBack(Transaction tx) {
  public void add(ImportId id, int row) throws IOException {
    tx.update("INSERT INTO taken_back VALUES (?, ?) ON CONFLICT DO NOTHING", id.name(), row);
  }

  /** Deletes them, so the transaction must fail unless they have been noted. */
  public List<Integer> remove(ImportId id) throws IOException {
    return tx.query(
        "DELETE FROM taken_back WHERE import_id = ? RETURNING number",
        row -> row.count("number"),
        id.name());
  }
}
