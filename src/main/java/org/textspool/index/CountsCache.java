package org.textspool.index;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.MessageState;

/**
 * Reuses the counts of a large queue for a while, so that open pages cannot slow its drain. Size
 * decides, not the time that counting took: a busy moment must not make a small queue look stale.
 */
public final class CountsCache {
  private static final int MOST_ALWAYS_COUNTED = 2000;

  /** About ten times what it costs to count a message. */
  private static final int KEPT_MILLIS_PER_MESSAGE = 1;

  private record Kept(Path queue, QueueCounts counts, Instant from, Instant until) {
    boolean serves(Path asked, Instant now) {
      return queue.equals(asked) && !now.isBefore(from) && now.isBefore(until);
    }
  }

  private @Nullable Kept kept;

  public synchronized QueueCounts of(QueueIndex index) throws IOException {
    Path queue = index.store().layout().root();
    if (kept != null && kept.serves(queue, index.clock().instant())) {
      return kept.counts();
    }
    QueueCounts counts = QueueCounts.of(index);
    long messages = Arrays.stream(MessageState.values()).mapToLong(counts::count).sum();
    Instant now = index.clock().instant();
    kept =
        messages > MOST_ALWAYS_COUNTED
            ? new Kept(queue, counts, now, now.plusMillis(messages * KEPT_MILLIS_PER_MESSAGE))
            : null;
    return counts;
  }
}
