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

  public List<Integer> of(ImportId id) throws IOException {
    return tx.query(
        "SELECT number FROM taken_back WHERE import_id = ?", row -> row.count("number"), id.name());
  }

  public void remove(ImportId id, List<Integer> rows) throws IOException {
    for (int row : rows) {
      tx.update("DELETE FROM taken_back WHERE import_id = ? AND number = ?", id.name(), row);
    }
  }
}
