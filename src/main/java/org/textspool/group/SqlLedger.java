package org.textspool.group;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.FileLedger;
import org.textspool.spool.Ledger;

/**
 * The ledger as one row for each value, in a table that is created at the first use. Nodes of an
 * earlier release do not know the table, and are not disturbed by it.
 */
final class SqlLedger implements Ledger {
  private static final Duration BETWEEN_SWEEPS = Duration.ofHours(1);
  private static final int PAGE = 1000;
  private static final String INSERT =
      """
      INSERT INTO textspool_ledger AS old VALUES (?, ?, ?, ?)
      ON CONFLICT (queue, key) DO UPDATE SET value = excluded.value, keep_until = excluded.keep_until
      WHERE old.keep_until <= ? RETURNING 1\
      """;

  private final Database database;
  private final String queue;
  private final Clock clock;
  private volatile boolean inUse;
  private volatile Instant nextSweep = Instant.MIN;

  private record Row(long key, Value value) {}

  SqlLedger(Database database, String queue, Clock clock) {
    this.database = database;
    this.queue = queue;
    this.clock = clock;
  }

  @Override
  public @Nullable String get(long key) throws IOException {
    List<String> found =
        prepared()
            .query(
                "SELECT value FROM textspool_ledger WHERE queue = ? AND key = ? AND keep_until > ?",
                row -> row.getString(1),
                queue,
                key,
                clock.millis());
    return found.isEmpty() ? null : found.get(0);
  }

  @Override
  public boolean replace(long key, @Nullable String expected, @Nullable Value next)
      throws IOException {
    String text = next == null ? "" : next.text();
    long keepUntil = next == null ? 0 : next.keepUntil().toEpochMilli();
    if (expected == null) {
      return prepared().change(INSERT, queue, key, text, keepUntil, clock.millis());
    }
    return prepared()
        .change(
            "UPDATE textspool_ledger SET value = ?, keep_until = ?"
                + " WHERE queue = ? AND key = ? AND value = ? RETURNING 1",
            text,
            keepUntil,
            queue,
            key,
            expected);
  }

  @Override
  public void maintain() throws IOException {
    if (inUse && clock.instant().isAfter(nextSweep)) {
      nextSweep = clock.instant().plus(BETWEEN_SWEEPS);
      database.change(
          "DELETE FROM textspool_ledger WHERE queue = ? AND keep_until <= ?",
          queue,
          clock.millis());
    }
  }

  @Override
  public void close() {
    // The connections are the store's.
  }

  /** Fills a ledger that nobody uses yet. */
  void copyFrom(FileLedger.Source source) throws IOException {
    List<Row> page = new ArrayList<>();
    source.forEach(
        (key, value) -> {
          page.add(new Row(key, value));
          if (page.size() == PAGE) {
            insert(page);
            page.clear();
          }
        });
    if (!page.isEmpty()) {
      insert(page);
    }
  }

  boolean exists() throws IOException {
    return database.change("SELECT 1 WHERE to_regclass('textspool_ledger') IS NOT NULL");
  }

  void forEach(FileLedger.Visitor visitor) throws IOException {
    for (List<Row> page = page(">=", Long.MIN_VALUE);
        !page.isEmpty();
        page = page(">", page.get(page.size() - 1).key())) {
      for (Row row : page) {
        visitor.visit(row.key(), row.value());
      }
    }
  }

  private List<Row> page(String comparison, long key) throws IOException {
    return database.query(
        "SELECT key, value, keep_until FROM textspool_ledger WHERE queue = ? AND key %s ? ORDER BY key LIMIT %d"
            .formatted(comparison, PAGE),
        row ->
            new Row(
                row.getLong(1), new Value(row.getString(2), Instant.ofEpochMilli(row.getLong(3)))),
        queue,
        key);
  }

  private void insert(List<Row> rows) throws IOException {
    prepared()
        .change(
            "INSERT INTO textspool_ledger SELECT ?, * FROM unnest(?::bigint[], ?::text[],"
                + " ?::bigint[]) ON CONFLICT DO NOTHING",
            queue,
            rows.stream().mapToLong(Row::key).toArray(),
            rows.stream().map(row -> row.value().text()).toArray(String[]::new),
            rows.stream().mapToLong(row -> row.value().keepUntil().toEpochMilli()).toArray());
  }

  private Database prepared() throws IOException {
    if (!inUse) {
      try (InputStream table = requireNonNull(SqlLedger.class.getResourceAsStream("ledger.sql"))) {
        database.change(new String(table.readAllBytes(), UTF_8));
      }
      inUse = true;
    }
    return database;
  }
}
