package org.textspool.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The numbered steps by which a database comes to have this release's tables. */
final class Migrations {
  static final int LATEST = 1;

  private static final Pattern TABLE = Pattern.compile("CREATE TABLE (\\w+)");

  private static final Pattern COLUMN =
      Pattern.compile("(?m)(?:^  |ADD COLUMN )([a-z_0-9]+) (TEXT|BIGINT|INTEGER)");

  private Migrations() {}

  /** In the order of their creation. */
  static Set<String> tables() {
    return IntStream.rangeClosed(1, LATEST)
        .mapToObj(Migrations::text)
        .flatMap(text -> TABLE.matcher(text).results())
        .map(table -> table.group(1))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Their types by their names, in order. */
  static Map<String, String> columnsOf(String table) {
    Map<String, String> columns = new LinkedHashMap<>();
    for (int step = 1; step <= LATEST; step++) {
      Pattern.compile("(?:CREATE|ALTER) TABLE " + table + " [^;]*")
          .matcher(text(step))
          .results()
          .flatMap(statement -> COLUMN.matcher(statement.group()).results())
          .forEach(column -> columns.put(column.group(1), column.group(2)));
    }
    return columns;
  }

  /** For an empty database. */
  static void create(Transaction tx, String queue) throws IOException {
    run(tx, 1);
    tx.update(
        "INSERT INTO queue (id, version, hash_key) VALUES (?, 1, ?)", queue, QueueSecret.random());
    update(tx);
  }

  static void update(Transaction tx) throws IOException {
    for (long next = versionIn(tx) + 1; next <= LATEST; next++) {
      run(tx, next);
      tx.update("UPDATE queue SET version = ?", next);
    }
  }

  static long versionIn(Transaction tx) throws IOException {
    return tx.number("SELECT version FROM queue");
  }

  private static void run(Transaction tx, long number) throws IOException {
    for (String statement : text(number).replaceAll("--.*", "").strip().split(";", 0)) {
      tx.execute(statement);
    }
  }

  private static String text(long number) {
    try (InputStream sql = requireNonNull(Migrations.class.getResourceAsStream(number + ".sql"))) {
      return new String(sql.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
