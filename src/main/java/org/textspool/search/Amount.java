package org.textspool.search;

/**
 * So many events, with their segments.
 *
 * @param withoutSegments those of the events that give none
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
