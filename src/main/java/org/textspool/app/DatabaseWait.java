package org.textspool.app;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.textspool.store.Database;

/**
 * How long a sender waits for a database that is away or full. It says now and then that it does.
 */
final class DatabaseWait {
  private static final Duration WHEN_ENDING = Duration.ofSeconds(3);
  private static final long BETWEEN_WARNINGS_NANOS = 60_000_000_000L;

  private final Consumer<String> announce;
  private final AtomicLong warnedAt = new AtomicLong(System.nanoTime() - BETWEEN_WARNINGS_NANOS);
  private volatile Duration limit;

  DatabaseWait(Duration limit, Consumer<String> announce) {
    this.limit = limit;
    this.announce = announce;
  }

  Database with(Database database) {
    return database.waiting(() -> limit, this::warn);
  }

  /** The run is ending, so nothing may wait long any more, not even what waits already. */
  void shorten() {
    limit = Collections.min(List.of(limit, WHEN_ENDING));
  }

  private void warn(String cause) {
    long last = warnedAt.get();
    long now = System.nanoTime();
    if (now - last >= BETWEEN_WARNINGS_NANOS && warnedAt.compareAndSet(last, now)) {
      announce.accept("nothing is sent until it can be recorded: " + cause);
    }
  }
}
