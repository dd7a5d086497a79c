package org.textspool.upgrade;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.textspool.store.Database;
import org.textspool.store.Row;
import org.textspool.store.Store;
import org.textspool.store.Transaction;
import org.textspool.util.JsonText;

/** A queue's rows in the tables that all groups of format 1 in a database share. */
record OldGroup(Store store, String queue) {
  /** The holders of the nodes that have not been silent for a whole lease. */
  List<JsonObject> recentNodes() throws IOException {
    return store
        .database()
        .read(
            tx -> {
              if (!has(tx, "textspool_queue")
                  || !tx.exists("SELECT 1 FROM textspool_queue WHERE id = ?", queue)) {
                throw new IOException(
                    "the queue belongs to a group in another database: correct database");
              }
              return tx.query(
                  "SELECT holder FROM textspool_node WHERE queue = ? AND heartbeat > now() - ? *"
                      + " interval '1 ms'",
                  row -> JsonText.parse(row.text("holder")).orElseThrow(),
                  queue,
                  store.lease());
            });
  }

  /** Visits the queue's rows. The ledger's table is there only if it has been used. */
  void visit(String table, Row.Visitor visitor) throws IOException {
    store
        .database()
        .read(
            tx -> {
              if (has(tx, table)) {
                tx.visit("SELECT * FROM " + table + " WHERE queue = ?", visitor, queue);
              }
              return true;
            });
  }

  /** The rows of the other tables go with this one. */
  void deleteRows() throws IOException {
    store
        .database()
        .change(
            Database.Durability.SYNCED,
            tx -> tx.update("DELETE FROM textspool_queue WHERE id = ?", queue));
  }

  /** Where this user's commands on this machine kept their index. */
  Path indexFolder() {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    return (cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache))
        .resolve("textspool/index-" + queue);
  }

  private static boolean has(Transaction tx, String table) throws IOException {
    return tx.exists("SELECT 1 WHERE to_regclass(?) IS NOT NULL", table);
  }
}
