package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue's database: SQLite, or PostgreSQL for a group. Safe for all threads at once.
 *
 * <p>Guarantee: writes take effect whole or not at all, once, and one after another over all
 * processes, so a write may read and then decide. Those of one process commit in the order in which
 * they were handed in, and share their syncs. Assumes an honest fsync.
 */
public interface Database {
  /** What a committed write survives. */
  enum Durability {
    /** A power cut. */
    SYNCED,
    /** The death of the process, and a power cut once a later write has been synced. */
    LAZY
  }

  /**
   * The inside of a transaction. It may be run again after a rollback, so it changes nothing but
   * the database. Every other writer waits for it, so it is short and waits for nothing.
   */
  interface Work<T extends @Nullable Object> {
    T in(Transaction tx) throws IOException;
  }

  /** Work with no result. */
  interface Change {
    void in(Transaction tx) throws IOException;
  }

  /** A write that is on its way. */
  interface Pending<T> {
    /** Returns once it is committed. */
    T await() throws IOException;
  }

  /** Sees one moment of the database, and holds up no writer. */
  <T> T read(Work<T> work) throws IOException;

  <T> T write(Durability durability, Work<T> work) throws IOException;

  default void change(Durability durability, Change change) throws IOException {
    write(
        durability,
        tx -> {
          change.in(tx);
          return true;
        });
  }

  /** A synced write that waits a few milliseconds for the next one, to share its sync. */
  <T> Pending<T> writeSoon(Work<T> work);

  /**
   * The same database, whose calls wait this long while it is away or its disk is full. Otherwise
   * they fail at once.
   *
   * @param announce is told of the cause when a wait begins
   */
  Database waiting(Supplier<Duration> patience, Consumer<String> announce);
}
