package org.textspool.admin;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reuses the census of a large queue for a while, so that open pages cannot slow its drain. Size
 * decides, not the time that counting took: a busy moment must not make a small queue look stale.
 */
public final class CensusKeeper {
  private static final int MOST_ALWAYS_COUNTED = 2000;

  /** About ten times what it costs to count a message. */
  private static final int KEPT_MILLIS_PER_MESSAGE = 1;

  private record Kept(Path queue, Census census, Instant from, Instant until) {
    boolean serves(Path asked, Instant now) {
      return queue.equals(asked) && !now.isBefore(from) && now.isBefore(until);
    }
  }

  private @Nullable Kept kept;

  public synchronized Census census(Survey survey) throws IOException {
    Path queue = survey.spool().layout().root();
    if (kept != null && kept.serves(queue, survey.clock().instant())) {
      return kept.census();
    }
    Census census = Status.census(survey);
    long messages = Arrays.stream(State.values()).mapToLong(census::count).sum();
    Instant now = survey.clock().instant();
    kept =
        messages > MOST_ALWAYS_COUNTED
            ? new Kept(queue, census, now, now.plusMillis(messages * KEPT_MILLIS_PER_MESSAGE))
            : null;
    return census;
  }
}
