package org.textspool.group;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.textspool.util.Printable;

/**
 * Runs single statements, each its own transaction, so that a frozen node can never hold a lock
 * that the others need. While the server is away, callers wait for it.
 */
public final class Database {
  private static final Duration RETRY = Duration.ofMillis(250);

  private final DataSource source;
  private volatile Duration patience = Duration.ZERO;

  /** Reads one row. */
  public interface Row<T> {
    T from(ResultSet row) throws SQLException;
  }

  /** Work that is safe to repeat. */
  public interface Work<T, E extends Exception> {
    T run() throws E;
  }

  public Database(DataSource source) {
    this.source = source;
  }

  /**
   * How long a call waits for a server that is away. None at first, so a wrong URL shows at once.
   */
  void setPatience(Duration limit) {
    patience = limit;
  }

  public <T> List<T> query(String sql, Row<T> reader, Object... values) throws IOException {
    try {
      return retryWhileDown(() -> once(sql, reader, values));
    } catch (SQLException e) {
      throw new IOException("the database cannot be used: " + describe(e), e);
    }
  }

  /** The statement must return a row if it took effect. */
  public boolean change(String sql, Object... values) throws IOException {
    return !query(sql, row -> true, values).isEmpty();
  }

  <T> List<T> once(String sql, Row<T> reader, Object... values) throws SQLException {
    try (Connection connection = source.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      if (!connection.getAutoCommit()) {
        // An attempt would be recorded only when its chunk commits, long after the request.
        throw new SQLException("its data source takes part in transactions; turn that off");
      }
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      List<T> rows = new ArrayList<>();
      if (statement.execute()) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            rows.add(reader.from(result));
          }
        }
      }
      return rows;
    }
  }

  /** Repeats the work for as long as it fails for want of a connection, and patience lasts. */
  public <T, E extends Exception> T retryWhileDown(Work<T, E> work) throws E {
    long began = System.nanoTime();
    while (true) {
      try {
        return work.run();
      } catch (Exception e) {
        Duration waited = Duration.ofNanos(System.nanoTime() - began);
        if (!isAway(e)
            || waited.compareTo(patience) >= 0
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        LockSupport.parkNanos(RETRY.toNanos());
      }
    }
  }

  /** 25006 comes from a server that is read-only, as one is for a while around a failover. */
  private static boolean isAway(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLTransientConnectionException
          || (cause instanceof SQLException sql
              && String.valueOf(sql.getSQLState()).matches("08...|57P0.|25006"))) {
        return true;
      }
    }
    return false;
  }

  /** The driver quotes a URL that it cannot parse, and a URL may hold a password. */
  private static String describe(SQLException failure) {
    Throwable told = failure.getCause() instanceof SQLException inner ? inner : failure;
    return Printable.line(
        String.valueOf(told.getMessage()).replaceAll("jdbc:\\S+", "its URL"), 300);
  }
}
