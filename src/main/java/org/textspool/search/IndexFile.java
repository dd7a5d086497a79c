package org.textspool.search;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.jdbc4.JDBC4Connection;
import org.textspool.util.SqliteLibrary;

/** One thread's connection to one SQLite file of the index. Readers never wait for a writer. */
final class IndexFile implements Closeable {
  private static final int CACHE_KIB = 48 * 1024;

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  /** Returns whether to go on to the next row. */
  interface RowVisitor {
    boolean visit(ResultSet row) throws SQLException, IOException;
  }

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  interface Work {
    void run() throws IOException;
  }

  /** What is done with an open file, or with a search over it. */
  interface Use<S, T> {
    T apply(S source) throws IOException;
  }

  private IndexFile(Connection connection) {
    this.connection = connection;
  }

  /** Makes the file if it is missing, and starts again with a new one if it turns out damaged. */
  static <T> T use(Path path, String schema, Use<IndexFile, T> use) throws IOException {
    try (IndexFile file = open(path, schema)) {
      return use.apply(file);
    } catch (IndexException e) {
      if (!e.isDamage()) {
        throw e;
      }
    }
    delete(path);
    try (IndexFile file = open(path, schema)) {
      return use.apply(file);
    }
  }

  static void delete(Path path) throws IndexException {
    try {
      for (String ending : List.of("-wal", "-shm", "")) {
        Files.deleteIfExists(path.resolveSibling(path.getFileName() + ending));
      }
    } catch (IOException e) {
      throw new IndexException(e);
    }
  }

  private static IndexFile open(Path path, String schema) throws IndexException {
    try {
      SqliteLibrary.load(Path.of(""));
      Files.createDirectories(
          requireNonNull(path.getParent()),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      SQLiteConfig settings = new SQLiteConfig();
      settings.setBusyTimeout(60_000);
      settings.setGetGeneratedKeys(false);
      // Not through the driver, whose registration would keep an undeployed WAR in memory.
      Connection connection =
          new JDBC4Connection("jdbc:sqlite:", path.toUri().toString(), settings.toProperties());
      try (Statement setup = connection.createStatement()) {
        setup.executeUpdate(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                + " PRAGMA journal_size_limit = 0; PRAGMA cache_size = -"
                + CACHE_KIB
                + ";"
                + schema);
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
      return new IndexFile(connection);
    } catch (SQLException | IOException e) {
      throw new IndexException(e);
    }
  }

  void change(String sql, @Nullable Object... values) throws IndexException {
    try {
      bound(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw new IndexException(e);
    }
  }

  void visit(String sql, RowVisitor visitor, @Nullable Object... values) throws IOException {
    try (ResultSet rows = bound(sql, values).executeQuery()) {
      boolean more = true;
      while (more && rows.next()) {
        more = visitor.visit(rows);
      }
    } catch (SQLException e) {
      throw new IndexException(e);
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... values)
      throws IOException {
    List<T> found = new ArrayList<>();
    visit(sql, row -> found.add(reader.read(row)), values);
    return found;
  }

  /** All or nothing. After a failure the file must be closed, which undoes the work. */
  void write(Work work) throws IOException {
    change("BEGIN IMMEDIATE");
    work.run();
    change("COMMIT");
  }

  /** From here until it is closed, this connection sees no other's changes. */
  void freeze() throws IndexException {
    change("BEGIN");
  }

  @Override
  public void close() throws IndexException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IndexException(e);
    }
  }

  private PreparedStatement bound(String sql, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
