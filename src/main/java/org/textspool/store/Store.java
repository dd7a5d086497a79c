package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Disk;
import org.textspool.util.Threads;

/** A queue's open database. A process has one for each queue, and closes it at its end. */
public final class Store implements Closeable {
  private static final Duration USUAL_LEASE = Duration.ofSeconds(8);

  private final JdbcDatabase database;
  private final String name;
  private final ExecutorService booking = Executors.newCachedThreadPool(Threads.named("rate"));
  private final @Nullable Duration groupLease;

  private Store(Engine engine, String name, @Nullable Duration groupLease) {
    this.database = JdbcDatabase.over(engine);
    this.name = name;

    this.groupLease = groupLease;
  }

  public static Store inFile(Path file) {
    return new Store(new Sqlite(file, false), file.toString(), null);
  }

  /** It creates and changes nothing on the disk, and every write fails. */
  public static Store readOnly(Path file) throws IOException {
    if (Files.notExists(file)) {
      throw DatabaseException.damaged(file + " is missing");
    }
    return new Store(new Sqlite(file, true), file.toString(), null);
  }

  /** An empty one that no other process sees, and of which nothing remains. */
  public static Store scratch() throws IOException {
    Store store = new Store(new ScratchSqlite(), "a scratch database", null);
    store.create("scratch");
    return store;
  }

  /**
   * @param connections closed with this
   * @param lease how long a node may be silent before it is taken for dead
   */
  public static Store inGroup(
      DataSource source, Closeable connections, String queue, Duration lease) {
    String prefix = prefixOf(queue);
    return new Store(
        new Postgres(source, connections, prefix, lease), "the group's database", lease);
  }

  /** What the names of a queue's tables begin with, where queues share a database. */
  public static String prefixOf(String queue) {
    return "textspool_" + queue.substring(0, 8) + "_";
  }

  public Database database() {
    return database;
  }

  /** Empty unless it is a SQLite file. */
  public Optional<Path> file() {
    return engine() instanceof Sqlite sqlite ? Optional.of(sqlite.file()) : Optional.empty();
  }

  /** What a copy of it does not share. A dump's tables get new numbers, and a standby's do not. */
  public String identity() throws IOException {
    if (engine() instanceof Postgres group) {
      String sql = "SELECT CAST(CAST(to_regclass(?) AS oid) AS BIGINT)";
      return database.read(tx -> tx.number(sql, group.prefix() + "queue")) + "/";
    }
    return Disk.identity(file().orElseThrow());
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
          if (!hasTables(tx)) {
            Migrations.create(tx, queue);
          }
        });
  }

  /** As {@link #create}, in place of the tables that an earlier try has filled in part. */
  public void recreate(String queue) throws IOException {
    database.change(
        Database.Durability.SYNCED,
        tx -> {
          for (String table : hasTables(tx) ? Migrations.tables() : Set.<String>of()) {
            tx.execute("DROP TABLE " + table);
          }
          Migrations.create(tx, queue);
        });
  }

  /** Brings the tables of a queue that has been used up to date, and fails if there are none. */
  public void open() throws IOException {
    long version = database.read(tx -> hasTables(tx) ? Migrations.versionIn(tx) : 0);
    if (version == 0) {
      throw DatabaseException.damaged(name + " has none of this queue's records");
    } else if (version > Migrations.LATEST) {
      throw new IOException(name + " was written by a later release: upgrade textspool");
    } else if (version < Migrations.LATEST) {
      database.change(Database.Durability.SYNCED, Migrations::update);
    }
  }

  /**
   * Fails if its file is missing or empty. SQLite would take that for a new database, and would not
   * notice it of one that is open.
   */
  public void checkPresent() throws IOException {
    Path file = file().orElse(null);
    if (file != null && (!Files.exists(file) || Files.size(file) == 0)) {
      throw DatabaseException.damaged(file + (Files.exists(file) ? " is empty" : " is missing"));
    }
  }

  /** Fails if it finds damage. It looks everywhere, or else as far as that is cheap. */
  public void verify(boolean whole) throws IOException {
    engine().verify(whole);
  }

  /** Clears SQLite's files of what was deleted: always, or else where that is cheap. */
  public void purge(boolean whole) throws IOException {
    if (engine() instanceof Sqlite sqlite) {
      sqlite.purge(whole);
      new Sqlite(JobTables.fileBeside(sqlite.file()), false).purge(whole);
    }
  }

  /** Runs the action while this process holds up no other writer. */
  public void betweenWrites(Runnable action) {
    database.committer().betweenWrites(action);
  }

  public boolean isEmpty() throws IOException {
    return !database.read(this::hasTables);
  }

  /** Whether it has another queue's records, or tables that are no queue's. */
  public boolean holdsOtherThan(String queue) throws IOException {
    return database.read(
        tx ->
            hasTables(tx)
                ? !tx.exists("SELECT 1 FROM queue WHERE id = ?", queue)
                : !isShared() && !database.engine().tables(tx).isEmpty());
  }

  /** The store serves nothing else afterwards. */
  public void dropTables() throws IOException {
    changeLast(this::dropTables);
  }

  /**
   * Books a period of a gateway's time among the nodes of a group, in the background.
   *
   * @return when it starts, by the clock that shows {@code now}, and never too early
   */
  public CompletableFuture<Long> book(String gateway, long now, Duration length) {
    long offset = now - System.nanoTime();
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            long wait = ((Postgres) database.engine()).book(gateway, length).toNanos();
            return System.nanoTime() + offset + wait;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        booking);
  }

  @Override
  public void close() throws IOException {
    Threads.finish(booking);
    database.close();
  }

  Engine engine() {
    return database.engine();
  }

  /** A write that may take long, and is never run again. No other may be under way, or follow. */
  void changeLast(Database.Change change) throws IOException {
    engine()
        .write(
            Long.MAX_VALUE,
            Database.Durability.SYNCED,
            tx -> {
              if (isShared()) {
                tx.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
              }
              change.in(tx);
            });
  }

  void dropTables(Transaction tx) throws IOException {
    for (String table : engine().tables(tx)) {
      tx.execute("DROP TABLE " + table + (isShared() ? " CASCADE" : ""));
    }
  }

  private boolean hasTables(Transaction tx) throws IOException {
    return engine().tables(tx).stream()
        .anyMatch(table -> table.matches("(textspool_\\w{8}_)?queue"));
  }

  /** Its name in a sentence. */
  @Override
  public String toString() {
    return name;
  }
}
