package org.textspool.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.jdbc4.JDBC4Connection;
import org.textspool.util.Disk;
import org.textspool.util.Printable;
import org.textspool.util.SqliteLibrary;

/** A database in one file with a write-ahead log, so that readers never wait for the writer. */
final class Sqlite implements Engine, SqlDialect {
  private static final int PRIMARY_CODE = 0xff;
  private static final int MOST_IDLE_READERS = 4;
  private static final int MOST_CHECKPOINTS = 200;
  private static final long LARGEST_VERIFIED = 32 << 20;

  private final Path file;
  private final boolean readOnly;
  private final BlockingQueue<Transaction> readers = new ArrayBlockingQueue<>(MOST_IDLE_READERS);
  private @Nullable Transaction writer;
  private Database.@Nullable Durability syncing;
  private volatile boolean closed;

  /** The file is created by the first write. */
  Sqlite(Path file, boolean readOnly) {
    this.file = file;
    this.readOnly = readOnly;
  }

  @Override
  public <T> T read(Database.Work<T> work) throws IOException {
    Transaction tx = readers.poll();
    tx = tx == null ? connect() : tx;
    boolean kept = false;
    try {
      tx.begin("BEGIN");
      T result = work.in(tx);
      tx.update("ROLLBACK");
      kept = !closed && !readOnly && readers.offer(tx);
      return result;
    } finally {
      if (!kept) {
        tx.close();
      }
    }
  }

  @Override
  public void write(long batch, Database.Durability durability, Database.Change change)
      throws IOException {
    Transaction tx = writer == null ? connect() : writer;
    boolean fresh = writer == null;
    writer = null;
    try {
      if (fresh) {
        tx.execute("PRAGMA journal_mode = WAL");
        // A long log spares syncs, but must not be what fills a small disk.
        long pages = Math.min(4000, file.resolveSibling("").toFile().getUsableSpace() / 65_536);
        tx.execute("PRAGMA wal_autocheckpoint = " + Math.max(100, pages));
        tx.execute("PRAGMA journal_size_limit = 33554432");
        tx.execute("PRAGMA cache_size = -8192");
        // What is deleted is overwritten, wherever that costs no further write.
        tx.execute("PRAGMA secure_delete = FAST");
      }
      if (fresh || durability != syncing) {
        tx.execute(
            "PRAGMA synchronous = "
                + (durability == Database.Durability.SYNCED ? "FULL" : "NORMAL"));
        syncing = durability;
      }
      tx.begin("BEGIN IMMEDIATE");
      change.in(tx);
      tx.update("COMMIT");
      writer = tx;
    } finally {
      if (writer == null) {
        // Closing rolls back, whatever state a failure has left the connection in.
        tx.close();
      }
    }
  }

  /** A large file would delay each start by seconds, so there it covers only who has opted out. */
  @Override
  public void verify(boolean whole) throws IOException {
    String scope = whole || Files.size(file) <= LARGEST_VERIFIED ? "1" : "opt_out";
    String finding =
        read(tx ->
                tx.first(
                    "PRAGMA integrity_check(" + scope + ")", row -> row.text("integrity_check")))
            .orElse("");
    if (!finding.equals("ok")) {
      throw DatabaseException.damaged(file + " is damaged (" + Printable.line(finding, 200) + ")");
    }
  }

  /**
   * Writes the file anew and empties its log, so that no byte of what was deleted remains. Other
   * writers wait meanwhile.
   *
   * @param whole false to leave a large file alone, and not to wait for others
   */
  void purge(boolean whole) throws IOException {
    if (!Files.exists(file) || (!whole && Files.size(file) > LARGEST_VERIFIED)) {
      return;
    }
    Transaction tx = connect();
    try {
      tx.execute(
          "PRAGMA temp_store = " + (Files.size(file) > LARGEST_VERIFIED ? "FILE" : "MEMORY"));
      tx.execute("PRAGMA busy_timeout = 30000");
      tx.execute("VACUUM");
      // A checkpoint keeps writers out while it waits for readers, so it waits briefly and often.
      tx.execute("PRAGMA busy_timeout = 100");
      for (int tries = 0; tx.number("PRAGMA wal_checkpoint(TRUNCATE)") != 0 && whole; tries++) {
        if (tries == MOST_CHECKPOINTS) {
          throw new IOException(
              file + " is being read, so its log still has what was erased: erase it again");
        }
        LockSupport.parkNanos(200_000_000);
      }
    } finally {
      tx.close();
    }
  }

  /** Closes a new file to other users, unless the folder of the queue's state decides that. */
  static void createPrivately(Path file) throws IOException {
    if (!file.resolveSibling("").endsWith(".textspool") && !Files.exists(file)) {
      Files.newByteChannel(
              file,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
          .close();
    }
  }

  Path file() {
    return file;
  }

  @Override
  public String translate(String sql) {
    return sql.replace("now_ms()", "CAST(unixepoch('subsec') * 1000 AS BIGINT)")
        .replace("started_ms()", "0");
  }

  @Override
  public IOException explain(SQLException failure) {
    SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(failure.getErrorCode() & PRIMARY_CODE);
    if (code == SQLiteErrorCode.SQLITE_CORRUPT || code == SQLiteErrorCode.SQLITE_NOTADB) {
      return DatabaseException.damaged(file + " is damaged");
    }
    if (code == SQLiteErrorCode.SQLITE_BUSY || code == SQLiteErrorCode.SQLITE_PROTOCOL) {
      return DatabaseException.passing(file + " is kept locked by another process", failure);
    }
    // Only a write to the log or to the file itself is reported as a full disk.
    if (code == SQLiteErrorCode.SQLITE_FULL || Disk.isFull(file.resolveSibling(""))) {
      return DatabaseException.passing(file + ": No space left on device", failure);
    }
    return DatabaseException.lasting(
        file + " cannot be used: " + Printable.line(String.valueOf(failure.getMessage()), 300),
        failure);
  }

  @Override
  public void close() throws IOException {
    closed = true;
    for (Transaction tx = readers.poll(); tx != null; tx = readers.poll()) {
      tx.close();
    }
    if (writer != null) {
      writer.close();
    }
  }

  /**
   * Without a log nobody has the file open, and a reader that did not take it as immutable would
   * have to create one. That can change at any time, so such a reader connects for each read.
   */
  private Transaction connect() throws IOException {
    if (!readOnly) {
      createPrivately(file);
    }
    String log = Files.exists(Path.of(file + "-wal")) ? "" : "&immutable=1";
    return connect(file.toUri() + (readOnly ? "?mode=ro" + log : ""));
  }

  Transaction connect(String address) throws IOException {

    SqliteLibrary.load(file.resolveSibling(""));
    SQLiteConfig settings = new SQLiteConfig();
    settings.setBusyTimeout(5000);
    settings.setGetGeneratedKeys(false);
    settings.setOpenMode(SQLiteOpenMode.NOMUTEX);
    settings.setTempStore(SQLiteConfig.TempStore.MEMORY);
    try {
      // Not through the driver, whose registration would keep an undeployed WAR in memory.
      SQLiteConnection connection =
          new JDBC4Connection("jdbc:sqlite:", address, settings.toProperties());
      // Transactions are begun here. Otherwise the driver tries to begin one after each statement.
      connection.getConnectionConfig().setAutoCommit(false);
      return new Transaction(connection, this);
    } catch (SQLException e) {
      throw explain(e);
    }
  }
}
