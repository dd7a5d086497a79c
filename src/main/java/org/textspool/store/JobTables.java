package org.textspool.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.textspool.util.SqliteLibrary;

/**
 * The tables of the command line's job repository: in a SQLite file of their own, or in a group's
 * database, whose connections they share.
 */
public final class JobTables implements Closeable {
  private static final int INSTANCES_KEPT = 1000;
  private static final String RUNNING = " WHERE BATCHSTATUS IN ('STARTING', 'STARTED', 'STOPPING')";

  private final DataSource source;
  private final SqlDialect dialect;
  private final String prefix;

  private JobTables(DataSource source, SqlDialect dialect, String prefix) {
    this.source = source;
    this.dialect = dialect;
    this.prefix = prefix;
  }

  public static JobTables open(Store store) throws IOException {
    if (store.engine() instanceof Postgres group) {
      String tables = schema(group.prefix(), "bigserial PRIMARY KEY", "timestamptz", "bytea");
      // As a write of the store, since nodes that start together have to take turns.
      store.database().change(Database.Durability.LAZY, tx -> tx.execute(tables));
      return new JobTables(group.source(), group, group.prefix());
    }
    Path file = fileBeside(((Sqlite) store.engine()).file());
    JobTables tables = new JobTables(pool(file), new Sqlite(file, false), "");
    for (String table :
        schema("", "integer PRIMARY KEY AUTOINCREMENT", "timestamp", "blob").split(";", 0)) {
      tables.run(tx -> tx.update(table));
    }
    return tables;
  }

  /** Where they are, for a queue whose database is this file. */
  public static Path fileBeside(Path database) {
    return database.endsWith(".textspool/textspool.db")
        ? database.resolveSibling("executions.db")
        : Path.of(database + "-executions");
  }

  public DataSource source() {
    return source;
  }

  public String prefix() {
    return prefix;
  }

  /** Keeps the repository bounded, however long a watcher runs. */
  public int prune() throws IOException {
    return run(
        tx ->
            tx.update(
                ("DELETE FROM %1$sJOB_INSTANCE WHERE JOBINSTANCEID <= (SELECT max(JOBINSTANCEID) -"
                        + " ? FROM %1$sJOB_INSTANCE) AND JOBINSTANCEID NOT IN (SELECT JOBINSTANCEID"
                        + " FROM %1$sJOB_EXECUTION%2$s)")
                    .formatted(prefix, RUNNING),
                INSTANCES_KEPT));
  }

  /** The executions that have not stored their end, each with the text of its parameters. */
  public List<Map.Entry<Long, String>> running() throws IOException {
    return run(
        tx ->
            tx.query(
                "SELECT JOBEXECUTIONID, JOBPARAMETERS FROM " + prefix + "JOB_EXECUTION" + RUNNING,
                row -> Map.entry(row.number("JOBEXECUTIONID"), row.text("JOBPARAMETERS"))));
  }

  public void fail(long execution) throws IOException {
    for (String table : List.of("STEP_EXECUTION", "JOB_EXECUTION")) {
      run(
          tx ->
              tx.update(
                  "UPDATE "
                      + prefix
                      + table
                      + " SET BATCHSTATUS = 'FAILED', EXITSTATUS = 'FAILED'"
                      + RUNNING
                      + " AND JOBEXECUTIONID = ?",
                  execution));
    }
  }

  /** Whether a failure of the repository is one of a server that is away for now. */
  public boolean isPassing(Throwable failure) {
    return !prefix.isEmpty() && Postgres.isPassing(failure);
  }

  @Override
  public void close() {
    if (prefix.isEmpty()) {
      ((HikariDataSource) source).close();
    }
  }

  private <T> T run(Database.Work<T> statement) throws IOException {
    try (Connection connection = source.getConnection()) {
      return statement.in(new Transaction(connection, dialect));
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  private static String schema(String prefix, String id, String time, String bytes)
      throws IOException {
    try (InputStream text = requireNonNull(JobTables.class.getResourceAsStream("executions.sql"))) {
      return new String(text.readAllBytes(), UTF_8)
          .replaceAll("--.*", "")
          .strip()
          .replace("{prefix}", prefix)
          .replace("{id}", id)
          .replace("{time}", time)
          .replace("{bytes}", bytes);
    }
  }

  private static HikariDataSource pool(Path file) throws IOException {
    SqliteLibrary.load(file.resolveSibling(""));
    SQLiteConfig settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    settings.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    settings.setBusyTimeout(10_000);
    settings.enforceForeignKeys(true);
    SQLiteDataSource source = new SQLiteDataSource(settings);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    HikariConfig pool = new HikariConfig();
    pool.setDataSource(source);
    pool.setMaximumPoolSize(2);
    pool.setMinimumIdle(0);
    try {
      Sqlite.createPrivately(file);
      return new HikariDataSource(pool);
    } catch (RuntimeException e) {
      throw new IOException(
          "the job repository cannot be used: "
              + requireNonNullElse(e.getCause(), e).getMessage()
              + "; "
              + file
              + " holds no messages, and can be removed if it is damaged",
          e);
    }
  }
}
