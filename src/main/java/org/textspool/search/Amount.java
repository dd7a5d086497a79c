package org.textspool.search;

/**
 * So many lines of the history, with their segments.
 *
 * @param withoutSegments those of the lines that give none, as release 0.1.0 wrote them
 */
public record Amount(long messages, long segments, long withoutSegments) {
  static final Amount NONE = new Amount(0, 0, 0);

  Amount plus(Amount other) {
    return new Amount(
        messages + other.messages,
        segments + other.segments,
        withoutSegments + other.withoutSegments);
  }
}
