package org.textspool.store;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.textspool.util.Printable;

/**
 * A queue's tables in a PostgreSQL database, which other queues may share.
 *
 * <p>Writers take turns under one lock, as they do in SQLite. So the same statements are right in
 * both, and events are numbered in the order of their commits. The server ends a transaction whose
 * client has fallen silent, so a frozen node holds the others up for only half a lease.
 */
final class Postgres implements Engine, SqlDialect {
  private static final Pattern NAME =
      Pattern.compile("\\b(FROM|JOIN|INTO|UPDATE|TABLE|REFERENCES|INDEX|ON)(\\s+)([a-z_]+)\\b");
  private static final int MOST_TRANSLATIONS = 2000;
  private static final String NOW_MICROS =
      "CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS BIGINT)";

  private final DataSource source;
  private final Closeable connections;
  private final String prefix;
  private final Duration lease;
  private final Set<String> tables = Migrations.tables();
  private final Map<String, String> translations = new ConcurrentHashMap<>();
  private final String writer = UUID.randomUUID().toString();
  private boolean marksCommits;

  /**
   * @param connections closed with this
   */
  Postgres(DataSource source, Closeable connections, String prefix, Duration lease) {
    this.source = source;
    this.connections = connections;
    this.prefix = prefix;
    this.lease = lease;
  }

  @Override
  public <T> T read(Database.Work<T> work) throws IOException {
    return inTransaction("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", work);
  }

  @Override
  public void write(long batch, Database.Durability durability, Database.Change change)
      throws IOException {
    String start =
        "SET LOCAL idle_in_transaction_session_timeout = "
            + lease.dividedBy(2).toMillis()
            + (durability == Database.Durability.LAZY ? "; SET LOCAL synchronous_commit = off" : "")
            + "; SELECT pg_advisory_xact_lock(hashtext('"
            + prefix
            + "'))";
    inTransaction(
        start,
        tx -> {
          if (markCommit(tx, batch)) {
            change.in(tx);
          }
          return true;
        });
    marksCommits = true;
  }

  @Override
  public List<String> tables(Transaction tx) throws IOException {
    return tx.query(
        "SELECT tablename FROM pg_tables WHERE schemaname = ANY (current_schemas(false)) AND"
            + " starts_with(tablename, ?)",
        row -> row.text("tablename"),
        prefix);
  }

  /**
   * Books the next free stretch of a gateway's time, and answers how long it is until its start. It
   * is one statement outside the writers' turns, so it waits for no sync and for no frozen node. Up
   * to 10 ms of lateness is made good, as on a single machine.
   */
  Duration book(String gateway, Duration length) throws IOException {
    long micros = length.toNanos() / 1000;
    try (Connection connection = source.getConnection()) {
      long free =
          new Transaction(connection, this)
              .number(
                  ("INSERT INTO %sbudget AS b VALUES (?, %s + ?) ON CONFLICT (gateway) DO UPDATE"
                       + " SET free_at = ? + CASE WHEN b.free_at > %2$s - 10000 THEN b.free_at ELSE"
                       + " %2$s END RETURNING free_at - %2$s")
                      .formatted(prefix, NOW_MICROS),
                  gateway,
                  micros,
                  micros);
      return Duration.ofNanos(1000 * Math.max(0, free - micros));
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  DataSource source() {
    return source;
  }

  String prefix() {
    return prefix;
  }

  @Override
  public String translate(String sql) {
    if (translations.size() > MOST_TRANSLATIONS) {
      translations.clear();
    }
    return translations.computeIfAbsent(sql, this::inOwnWords);
  }

  @Override
  public IOException explain(SQLException failure) {
    Throwable told = failure.getCause() instanceof SQLException inner ? inner : failure;
    // The driver quotes a URL that it cannot parse, and a URL may hold a password.
    String words =
        "the database cannot be used: "
            + Printable.line(
                String.valueOf(told.getMessage()).replaceAll("jdbc:\\S+", "its URL"), 300);
    return isPassing(failure)
        ? DatabaseException.passing(words, failure)
        : DatabaseException.lasting(words, failure);
  }

  /** 25006 comes from a server that is read-only, as one is for a while around a failover. */
  static boolean isPassing(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLTransientConnectionException
          || (cause instanceof SQLException sql
              && String.valueOf(sql.getSQLState()).matches("08...|53...|57P0.|25006|25P03"))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() throws IOException {
    connections.close();
  }

  /**
   * A connection can break between a commit and its answer. This row then tells the next try
   * whether the batch is there. Answers false if it is.
   */
  private boolean markCommit(Transaction tx, long batch) throws IOException {
    String marks = prefix + "last_commit";
    if (!marksCommits) {
      tx.execute(
          ("CREATE TABLE IF NOT EXISTS %s (writer text PRIMARY KEY, batch bigint, time bigint);"
                  + " DELETE FROM %1$s WHERE time < now_ms() - 604800000")
              .formatted(marks));
      // Unlogged: a budget is worth nothing after a restart, and this spares each request a sync.
      tx.execute(
          "CREATE UNLOGGED TABLE IF NOT EXISTS "
              + prefix
              + "budget (gateway text PRIMARY KEY, free_at bigint)");
    }
    return 0
        < tx.update(
            "INSERT INTO "
                + marks
                + " AS m VALUES (?, ?, now_ms()) ON CONFLICT (writer) DO UPDATE SET batch ="
                + " excluded.batch, time = excluded.time WHERE m.batch < excluded.batch",
            writer,
            batch);
  }

  private <T> T inTransaction(String start, Database.Work<T> work) throws IOException {
    try (Connection connection = source.getConnection()) {
      if (!connection.getAutoCommit()) {
        // An attempt would be recorded only when its chunk commits, long after the request.
        throw new SQLException("its data source takes part in transactions; turn that off");
      }
      connection.setAutoCommit(false);
      try {
        Transaction tx = new Transaction(connection, this);
        tx.execute(start);
        T result = work.in(tx);
        connection.commit();
        return result;
      } finally {
        reset(connection);
      }
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** A server's pool hands a connection on as it gets it. */
  private static void reset(Connection connection) {
    try {
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      Logger.getLogger("textspool").log(Level.FINE, "A broken connection is given back", e);
    }
  }

  private String inOwnWords(String sql) {
    return NAME.matcher(sql)
        .replaceAll(
            name ->
                name.group(1).equals("INDEX") || tables.contains(name.group(3))
                    ? "$1$2" + prefix + "$3"
                    : "$0")
        .replace("INTEGER PRIMARY KEY", "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY")
        .replace(" WITHOUT ROWID", "")
        .replaceAll("\\bTEXT\\b(?!\\))", "TEXT COLLATE \"C\"")
        .replace("now_ms()", millisOf("clock_timestamp()"))
        .replace("started_ms()", millisOf("pg_postmaster_start_time()"));
  }

  private static String millisOf(String time) {
    return "CAST(extract(epoch FROM " + time + ") * 1000 AS BIGINT)";
  }
}
