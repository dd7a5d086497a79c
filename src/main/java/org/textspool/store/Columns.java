package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.textspool.message.TextFit;
import org.textspool.message.Transliteration;

/** How the values that several tables have are stored. */
final class Columns {
  private Columns() {}

  static @Nullable String transliterationOf(TextFit fit) {
    return fit.transliteration() == Transliteration.OFF ? null : fit.transliteration().label();
  }

  static TextFit fitIn(Row row) throws SQLException {
    return new TextFit(
        requireNonNullElse(
            Transliteration.labelled(row.text("transliterated")), Transliteration.OFF),
        row.count("cut_to"));
  }
}
