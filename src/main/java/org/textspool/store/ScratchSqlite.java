package org.textspool.store;

import java.io.IOException;
import java.nio.file.Path;

/** One connection to a database without a name, which SQLite spills to an unlinked file. */
final class ScratchSqlite implements Engine {
  private final Transaction tx;

  ScratchSqlite() throws IOException {
    tx = new Sqlite(Path.of(System.getProperty("java.io.tmpdir"), "scratch"), false).connect("");
  }

  @Override
  public synchronized <T> T read(Database.Work<T> work) throws IOException {
    return work.in(tx);
  }

  @Override
  public synchronized void write(long batch, Database.Durability durability, Database.Change change)
      throws IOException {
    tx.update("BEGIN");
    String end = "ROLLBACK";
    try {
      change.in(tx);
      end = "COMMIT";
    } finally {
      tx.update(end);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    tx.close();
  }
}
