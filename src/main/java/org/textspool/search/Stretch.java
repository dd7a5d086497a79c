package org.textspool.search;

import java.time.Instant;

/**
 * Lines of one history file that may match a search.
 *
 * @param block their number in the index, or {@link #UNKNOWN}
 * @param matches how many match, or {@link #UNKNOWN} if only reading them can tell
 */
record Stretch(
    HistoryFile file, long start, long end, Instant first, Instant last, long block, long matches) {
  static final long UNKNOWN = -1;

  static Stretch rest(HistoryFile file, long start) {
    return new Stretch(file, start, file.size(), Instant.MIN, Instant.MAX, UNKNOWN, UNKNOWN);
  }
}
