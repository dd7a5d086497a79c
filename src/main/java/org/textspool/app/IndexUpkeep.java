package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.search.IndexKeeper;
import org.textspool.search.IndexPlace;
import org.textspool.spool.QueueStore;
import org.textspool.util.Threads;

/**
 * Keeps the index fresh on a thread of its own, for as long as a process or deployment stays. It
 * begins with a pause, so a short run loads nothing for it. No failure of it reaches the sending.
 */
public final class IndexUpkeep implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofSeconds(10);

  private final Supplier<Wiring> settings;
  private final Duration pause;
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Thread thread = Threads.named("index").newThread(this::keep);
  private @Nullable IndexPlace kept;

  private IndexUpkeep(Supplier<Wiring> settings, Duration pause) {
    this.settings = settings;
    this.pause = pause;
  }

  public static IndexUpkeep start(Supplier<Wiring> settings) {
    return start(settings, PAUSE);
  }

  @SuppressWarnings(
      "ThreadPriorityCheck") // Only a hint. The keeper's rests are what spare the sending.
  public static IndexUpkeep start(Supplier<Wiring> settings, Duration pause) {
    IndexUpkeep upkeep = new IndexUpkeep(settings, pause);
    upkeep.thread.setPriority(Thread.MIN_PRIORITY);
    upkeep.thread.start();
    return upkeep;
  }

  @Override
  public void close() {
    stop.countDown();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void keep() {
    try {
      while (!stop.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
        round();
      }
      if (kept != null) {
        IndexKeeper.resign(kept);
      }
    } catch (IOException e) {
      note(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Asks for the settings each time, since a server's can change. */
  private void round() {
    try {
      Wiring wiring = settings.get();
      try (QueueStore store = wiring.store()) {
        IndexPlace place = Indexes.place(wiring, store);
        kept = place;
        new IndexKeeper(place, Indexes.scan(wiring, store), stop).round();
      }
    } catch (IOException | RuntimeException e) {
      note(e);
    }
  }

  private static void note(Exception failure) {
    Logger.getLogger("textspool")
        .log(Level.FINE, "The index was not refreshed; commands will do that themselves", failure);
  }
}
