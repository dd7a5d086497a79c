package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariDataSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.jberet.operations.JobOperatorImpl;
import org.jberet.repository.JdbcRepository;
import org.jberet.repository.JobRepository;
import org.textspool.group.Database;
import org.textspool.group.GroupStore;
import org.textspool.job.Executions;
import org.textspool.message.LockOwner;
import org.textspool.spool.QueueStore;

/** A queue's job repository: SQLite in its folder, or tables in its group's database. */
final class JobStore implements Closeable {
  private static final int INSTANCES_KEPT = 1000;
  private static final String RUNNING = " WHERE BATCHSTATUS IN ('STARTING', 'STARTED', 'STOPPING')";

  private final QueueStore store;
  private final DataSource source;
  private final Database database;
  private final String prefix;

  private JobStore(QueueStore store, DataSource source, Database database, String prefix) {
    this.store = store;
    this.source = source;
    this.database = database;
    this.prefix = prefix;
  }

  static JobStore open(QueueStore store) throws IOException {
    store.layout().prepare();
    String tables;
    try (InputStream text = requireNonNull(JobStore.class.getResourceAsStream("executions.sql"))) {
      tables = new String(text.readAllBytes(), UTF_8).replaceAll("--.*", "").strip();
    }
    if (store instanceof GroupStore group) {
      String prefix = "textspool_" + group.id().substring(0, 8) + "_";
      tables =
          tables
              .replace("{id}", "bigserial PRIMARY KEY")
              .replace("{time}", "timestamptz")
              .replace("{bytes}", "bytea");
      group
          .database()
          .change(
              "DO $$ BEGIN PERFORM pg_advisory_xact_lock(hashtext('textspool schema')); "
                  + tables.replace("{prefix}", prefix)
                  + " END $$");
      return new JobStore(store, group.source(), group.database(), prefix);
    }
    DataSource file = Sqlite.open(store.layout().state("executions.db"));
    JobStore jobs = new JobStore(store, file, new Database(file), "");
    tables =
        tables
            .replace("{id}", "integer PRIMARY KEY AUTOINCREMENT")
            .replace("{time}", "timestamp")
            .replace("{bytes}", "blob");
    for (String table : tables.replace("{prefix}", "").split(";", 0)) {
      jobs.database.change(table);
    }
    return jobs;
  }

  static IOException unusable(RuntimeException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new IOException("the job repository cannot be used: " + cause.getMessage(), failure);
  }

  /**
   * A new view, in which executions whose process has died are FAILED. JBeret caches all that it
   * has seen, so a watcher takes a new one for each execution.
   */
  Environment environment() throws IOException {
    failTheDead();
    Properties naming = new Properties();
    naming.setProperty("db-table-prefix", prefix);
    JobRepository plain = database.retryWhileDown(() -> new JdbcRepository(source, naming));
    InvocationHandler patient =
        (proxy, method, arguments) -> {
          try {
            // SQLite takes one writer, and makes the others sleep if they do not wait in line here.
            synchronized (plain) {
              return database.retryWhileDown(() -> method.invoke(plain, arguments));
            }
          } catch (InvocationTargetException e) {
            throw requireNonNullElse(e.getCause(), e);
          }
        };
    return new Environment(
        (JobRepository)
            Proxy.newProxyInstance(
                JobStore.class.getClassLoader(), new Class<?>[] {JobRepository.class}, patient));
  }

  Executions executions() throws IOException {
    return new Executions(new JobOperatorImpl(environment()));
  }

  /** Keeps the repository bounded, however long a watcher runs. */
  void prune() throws IOException {
    database.change(
        ("DELETE FROM %1$sJOB_INSTANCE WHERE JOBINSTANCEID <= (SELECT max(JOBINSTANCEID) - ? FROM"
                + " %1$sJOB_INSTANCE) AND JOBINSTANCEID NOT IN (SELECT JOBINSTANCEID FROM"
                + " %1$sJOB_EXECUTION%2$s)")
            .formatted(prefix, RUNNING),
        INSTANCES_KEPT);
  }

  void dropTables() throws IOException {
    database.change(
        "DROP TABLE %sPARTITION_EXECUTION, %1$sSTEP_EXECUTION, %1$sJOB_EXECUTION, %1$sJOB_INSTANCE"
            .formatted(prefix));
  }

  @Override
  public void close() {
    if (prefix.isEmpty()) {
      ((HikariDataSource) source).close();
    }
  }

  /** Holders are read second: an execution's is there before it begins, and until after its end. */
  private void failTheDead() throws IOException {
    List<Map.Entry<Long, String>> running =
        database.query(
            "SELECT JOBEXECUTIONID, JOBPARAMETERS FROM " + prefix + "JOB_EXECUTION" + RUNNING,
            row -> Map.entry(row.getLong(1), row.getString(2)));
    List<LockOwner> alive = running.isEmpty() ? List.of() : store.owners();
    for (Map.Entry<Long, String> execution : running) {
      if (alive.stream().noneMatch(holder -> execution.getValue().contains(holder.token()))) {
        for (String table : List.of("STEP_EXECUTION", "JOB_EXECUTION")) {
          database.change(
              "UPDATE "
                  + prefix
                  + table
                  + " SET BATCHSTATUS = 'FAILED', EXITSTATUS = 'FAILED'"
                  + RUNNING
                  + " AND JOBEXECUTIONID = ?",
              execution.getKey());
        }
      }
    }
  }
}
