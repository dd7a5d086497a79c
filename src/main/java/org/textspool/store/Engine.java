package org.textspool.store;

import java.io.Closeable;
import java.io.IOException;

/** How one kind of database runs a transaction. */
interface Engine extends Closeable {
  <T> T read(Database.Work<T> work) throws IOException;

  /**
   * For one thread at a time. After a failure the same batch may be given again, and is then left
   * out if its commit had gone through unseen.
   */
  void write(long batch, Database.Durability durability, Database.Change change) throws IOException;
}
