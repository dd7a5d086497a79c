package org.textspool.search;

/** Hears how an import is going, and of the rows that are not simply good. */
public interface CsvListener {
  /** The stages of an import, in their order. */
  enum Stage {
    CHECKED,
    WRITTEN,
    QUEUED
  }

  default void bad(long line, String reason) {}

  /** In place of {@link #bad} for each, where no row is good and most have this one's fault. */
  default void allBad(long rows, CsvCheck.Problem first) {}

  default void repeated(long line, long firstLine) {}

  /** Is called for every message at every stage. */
  void progress(Stage stage, long messages);
}
