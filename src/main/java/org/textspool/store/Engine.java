package org.textspool.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** How one kind of database runs a transaction. */
interface Engine extends Closeable {
  <T> T read(Database.Work<T> work) throws IOException;

  /**
   * For one thread at a time. After a failure the same batch may be given again, and is then left
   * out if its commit had gone through unseen.
   */
  void write(long batch, Database.Durability durability, Database.Change change) throws IOException;

  /** The queue's tables, by the names that the database has for them. */
  default List<String> tables(Transaction tx) throws IOException {
    return tx.query(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
        row -> row.text("name"));
  }

  /** Looks for damage: everywhere, or else as far as that is cheap. */
  default void verify(boolean whole) throws IOException {}
}
