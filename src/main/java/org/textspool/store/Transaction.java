package org.textspool.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection. A value is a text, a number, a flag, an {@link Instant} or a
 * {@link Duration} in milliseconds, or null.
 */
public final class Transaction {
  private static final int MOST_PREPARED = 500;
  private static final String INSERT = "INSERT INTO ";
  private static final Instant LATEST = Instant.ofEpochMilli(Long.MAX_VALUE);
  private static final Instant EARLIEST = Instant.ofEpochMilli(Long.MIN_VALUE);

  private final Connection connection;
  private final SqlDialect dialect;

  /** A statement is taken out while it runs, so that a visitor can run the same one again. */
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  /** What has been found out in this transaction, and whether these tables are empty. */
  private final Map<Object, Boolean> findings = new HashMap<>();

  private final Map<String, Boolean> emptyTables = new HashMap<>();

  private @Nullable QueueSecret secret;
  private @Nullable UnaryOperator<String> rewrite;

  Transaction(Connection connection, SqlDialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  QueueSecret secret() throws IOException {
    if (secret == null) {
      secret =
          new QueueSecret(
              first("SELECT hash_key FROM queue", row -> row.text("hash_key")).orElseThrow());
    }
    return secret;
  }

  /** For a connection that is used for one transaction after another. */
  void begin(String sql) throws IOException {
    findings.clear();
    emptyTables.clear();
    update(sql);
  }

  /** Asks only once for all the writes that share this transaction. */
  public boolean once(Object question, Database.Work<Boolean> answer) throws IOException {
    Boolean known = findings.get(question);
    if (known == null) {
      known = answer.in(this);
      findings.put(question, known);
    }
    return known;
  }

  /**
   * True only if the table has no rows. The answer stands until a statement may have added one, so
   * a feature that is not in use costs each message no query.
   */
  boolean isEmpty(String table) throws IOException {
    Boolean empty = emptyTables.get(table);
    if (empty == null) {
      empty = !exists("SELECT 1 FROM " + table + " LIMIT 1");
      emptyTables.put(table, empty);
    }
    return empty;
  }

  /** Does the work with each of its statements changed so. */
  <T> T rewriting(UnaryOperator<String> change, Database.Work<T> work) throws IOException {
    rewrite = change;
    try {
      return work.in(this);
    } finally {
      rewrite = null;
    }
  }

  /** Returns how many rows it changed. */
  public int update(String sql, @Nullable Object... values) throws IOException {
    return run(sql, values, PreparedStatement::executeUpdate);
  }

  public <T> List<T> query(String sql, Row.Reader<T> reader, @Nullable Object... values)
      throws IOException {
    List<T> found = new ArrayList<>();
    visit(sql, row -> found.add(reader.read(row)), values);
    return found;
  }

  public <T> Optional<T> first(String sql, Row.Reader<T> reader, @Nullable Object... values)
      throws IOException {
    List<T> found = new ArrayList<>(1);
    visit(sql, row -> !found.add(reader.read(row)), values);
    return found.isEmpty() ? Optional.empty() : Optional.of(found.get(0));
  }

  public boolean exists(String sql, @Nullable Object... values) throws IOException {
    return run(
        sql,
        values,
        statement -> {
          try (ResultSet rows = statement.executeQuery()) {
            return rows.next();
          }
        });
  }

  /** The first column of the first row, or zero. */
  public long number(String sql, @Nullable Object... values) throws IOException {
    return run(
        sql,
        values,
        statement -> {
          try (ResultSet rows = statement.executeQuery()) {
            return rows.next() ? rows.getLong(1) : 0;
          }
        });
  }

  /** Holds only a few rows in memory at a time. */
  public void visit(String sql, Row.Visitor visitor, @Nullable Object... values)
      throws IOException {
    run(
        sql,
        values,
        statement -> {
          try (ResultSet rows = statement.executeQuery()) {
            Row row = new Row(rows);
            boolean more = true;
            while (more && rows.next()) {
              more = visitor.visit(row);
            }
            return more;
          }
        });
  }

  /** For a statement that is not worth keeping, or that acts when it is prepared. */
  void execute(String sql) throws IOException {
    // It may make the tables anew.
    secret = null;
    emptyTables.clear();
    try (Statement statement = connection.createStatement()) {
      statement.execute(dialect.translate(sql));
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  private interface Use<T> {
    T of(PreparedStatement statement) throws SQLException, IOException;
  }

  private <T> T run(String asked, @Nullable Object[] values, Use<T> use) throws IOException {
    String sql = rewrite == null ? asked : rewrite.apply(asked);
    if (sql.startsWith(INSERT) && !emptyTables.isEmpty()) {
      emptyTables.remove(sql.substring(INSERT.length(), sql.indexOf(' ', INSERT.length())));
    }
    try {
      PreparedStatement statement = prepared.remove(sql);
      if (statement == null) {
        statement = connection.prepareStatement(dialect.translate(sql));
        statement.setFetchSize(1000);
      }
      boolean kept = false;
      try {
        for (int i = 0; i < values.length; i++) {
          statement.setObject(i + 1, stored(values[i]));
        }
        T result = use.of(statement);
        kept = prepared.size() < MOST_PREPARED && prepared.putIfAbsent(sql, statement) == null;
        return result;
      } finally {
        if (!kept) {
          statement.close();
        }
      }
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  private static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof String text) {
      // PostgreSQL has no place for this one character, and SQLite's functions stop at it.
      return text.replace('\0', '\uFFFD');
    } else if (value instanceof Instant time) {
      Instant bounded = time.isAfter(LATEST) ? LATEST : time;
      return (bounded.isBefore(EARLIEST) ? EARLIEST : bounded).toEpochMilli();
    } else if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return value instanceof Duration length ? (Object) length.toMillis() : value;
  }
}
