package org.textspool.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The row that a query has come to. Columns are named, and a null number reads as zero. */
public final class Row {
  private final ResultSet result;

  Row(ResultSet result) {
    this.result = result;
  }

  /** Makes a value of a row. */
  public interface Reader<T> {
    T read(Row row) throws SQLException;
  }

  /** Answers whether to go on to the next row. */
  public interface Visitor {
    boolean visit(Row row) throws SQLException, IOException;
  }

  /** Empty for null. */
  public String text(String column) throws SQLException {
    return requireNonNullElse(textOrNull(column), "");
  }

  public @Nullable String textOrNull(String column) throws SQLException {
    // SQLite's driver makes a text by way of a new direct buffer, which costs several times as
    // much.
    byte[] text = result.getBytes(column);
    return text == null ? null : new String(text, UTF_8);
  }

  public long number(String column) throws SQLException {
    return result.getLong(column);
  }

  public @Nullable Long numberOrNull(String column) throws SQLException {
    long value = result.getLong(column);
    return value == 0 && result.wasNull() ? null : value;
  }

  public int count(String column) throws SQLException {
    return result.getInt(column);
  }

  public boolean flag(String column) throws SQLException {
    return result.getLong(column) != 0;
  }

  public Instant time(String column) throws SQLException {
    return Instant.ofEpochMilli(result.getLong(column));
  }

  public @Nullable Instant timeOrNull(String column) throws SQLException {
    Long millis = numberOrNull(column);
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }

  List<@Nullable Object> values() throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column = result.getMetaData().getColumnCount(); column > 0; column--) {
      values.add(0, result.getObject(column));
    }
    return values;
  }

  /** By their columns, without the nulls. */
  Map<String, Object> named() throws SQLException {
    Map<String, Object> named = new LinkedHashMap<>();
    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
      named.put(result.getMetaData().getColumnLabel(column), result.getObject(column));
    }
    named.values().removeIf(Objects::isNull);
    return named;
  }

  /** As the driver gives it. */
  public @Nullable Object value(String column) throws SQLException {
    return result.getObject(column);
  }
}
