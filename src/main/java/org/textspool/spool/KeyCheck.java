package org.textspool.spool;

/** What its dedup key says of a copy. */
public sealed interface KeyCheck {
  /** The reason that a correction is held with, by which {@code retry} knows it. */
  String CORRECTION =
      "another message has the same dedupKey and a different text; retry sends this one";

  KeyCheck FIRST = new First(0);

  /**
   * It may go.
   *
   * @param displaced the hashed name of a younger copy that had the key until now, or zero
   */
  record First(long displaced) implements KeyCheck {}

  /** The first copy's id is empty if it has none yet. */
  record Duplicate(String reason, String firstId) implements KeyCheck {}

  /** A duplicate with another text, on which a person must decide. */
  record Correction() implements KeyCheck {}
}
