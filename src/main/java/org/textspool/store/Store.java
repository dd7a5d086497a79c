package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A queue's open database. A process has one for each queue, and closes it at its end. */
public final class Store implements Closeable {
  private static final Duration USUAL_LEASE = Duration.ofSeconds(8);

  private final JdbcDatabase database;
  private final String name;
  private final Database.Work<Boolean> hasTables;
  private final @Nullable Duration groupLease;

  private Store(
      Engine engine, String name, Database.Work<Boolean> hasTables, @Nullable Duration groupLease) {
    this.database = JdbcDatabase.over(engine);
    this.name = name;
    this.hasTables = hasTables;
    this.groupLease = groupLease;
  }

  public static Store inFile(Path file) {
    return inSqlite(new Sqlite(file, false), file.toString());
  }

  /** It creates and changes nothing on the disk, and every write fails. */
  public static Store readOnly(Path file) throws IOException {
    if (Files.notExists(file)) {
      throw DatabaseException.damaged(file + " is missing");
    }
    return inSqlite(new Sqlite(file, true), file.toString());
  }

  /** An empty one that no other process sees, and of which nothing remains. */
  public static Store scratch() throws IOException {
    Store store = inSqlite(new ScratchSqlite(), "a scratch database");
    store.create("scratch");
    return store;
  }

  private static Store inSqlite(Engine engine, String name) {
    return new Store(
        engine, name, tx -> tx.exists("SELECT 1 FROM sqlite_schema WHERE name = 'queue'"), null);
  }

  /**
   * @param connections closed with this
   * @param lease how long a node may be silent before it is taken for dead
   */
  public static Store inGroup(
      DataSource source, Closeable connections, String queue, Duration lease) {
    String prefix = prefixOf(queue);
    return new Store(
        new Postgres(source, connections, prefix, lease),
        "the group's database",
        tx -> tx.exists("SELECT 1 WHERE to_regclass(?) IS NOT NULL", prefix + "queue"),
        lease);
  }

  /** What the names of a queue's tables begin with, where queues share a database. */
  public static String prefixOf(String queue) {
    return "textspool_" + queue.substring(0, 8) + "_";
  }

  public Database database() {
    return database;
  }

  /** Whether several nodes may send at once. */
  public boolean isShared() {
    return groupLease != null;
  }

  /** How long the holder of anything may be silent before it is taken for dead. */
  public Duration lease() {
    return requireNonNullElse(groupLease, USUAL_LEASE);
  }

  /** Makes the tables of a new queue, unless another process has just done so. */
  public void create(String queue) throws IOException {
    database.change(
        Database.Durability.SYNCED,
        tx -> {
          if (!hasTables.in(tx)) {
            Migrations.create(tx, queue);
          }
        });
  }

  /** Brings the tables of a queue that has been used up to date, and fails if there are none. */
  public void open() throws IOException {
    long version = database.read(tx -> hasTables.in(tx) ? Migrations.versionIn(tx) : 0);
    if (version == 0) {
      throw DatabaseException.damaged(name + " has none of this queue's records");
    } else if (version > Migrations.LATEST) {
      throw new IOException(name + " was written by a later release: upgrade textspool");
    } else if (version < Migrations.LATEST) {
      database.change(Database.Durability.SYNCED, Migrations::update);
    }
  }

  @Override
  public void close() throws IOException {
    database.close();
  }

  /** Its name in a sentence. */
  @Override
  public String toString() {
    return name;
  }
}
