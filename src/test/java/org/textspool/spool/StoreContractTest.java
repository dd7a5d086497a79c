package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.Event;
import org.textspool.message.LockOwner;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;
import org.textspool.testing.Postgres;
import org.textspool.testing.Scene;

/** What the local journal, lock and limiter promise, and their PostgreSQL forms too. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class StoreContractTest extends Scene {
  @AutoClose private static Postgres postgres;
  @Parameter boolean inGroup;
  @AutoClose private QueueStore store;

  @BeforeEach
  void openSpool() throws Exception {
    if (inGroup) {
      postgres = postgres == null ? new Postgres() : postgres;
      drainer.set("database", postgres.url());
    }
    store = drainer.wiring().storeToDrain();
  }

  @Test
  void anEntryOutlivesItsWriterAndOnlyTheLatestCounts() throws Exception {
    JournalEntry waiting = Entries.of("a", Event.FAULT);
    try (Spool spool = open()) {
      spool.journal().record(Entries.of("a", Event.SENDING));
      assertThat(spool.journal().waiting(waiting.name(), waiting.content().version())).isEmpty();
      spool.journal().record(waiting);
      spool.journal().sync();
      try (JournalView read = store.readJournal()) {
        assertThat(read.find("a")).contains(waiting);
      }
    }
    try (Spool spool = open()) {
      assertThat(spool.journal().waiting(waiting.name(), waiting.content().version()))
          .contains(waiting);
      assertThat(spool.journal().waiting(waiting.name(), new FileVersion(1, 1))).isEmpty();
    }
  }

  @Test
  void aStaleForgettingLeavesANewerEntry() throws Exception {
    try (Spool spool = open()) {
      spool.journal().record(Entries.of("a", Event.SENT));
      spool.journal().forgetIfStill(Entries.of("a", Event.FAULT));
      assertThat(spool.journal().find("a")).isPresent();
      spool.journal().forget("a");
      assertThat(Entries.in(spool.journal())).isEmpty();
    }
  }

  @Test
  void aHolderIsSeenAndHearsOnlyItsOwnStop() throws Exception {
    try (Spool spool = open()) {
      assertThat(spool.lock().isStopRequested()).isFalse();
      store.requestStop(store.owners().get(0));
      assertThat(spool.lock().isStopRequested()).isTrue();
    }
    assertThat(store.owners()).isEmpty();
    try (Spool spool = open()) {
      assertThat(spool.lock().isStopRequested()).isFalse();
    }
  }

  @Test
  void theLimiterSpacesByCost() {
    Rate rate = Rate.parse("10/h");
    Limiter limiter = store.limiter("default", rate);
    await().until(() -> limiter.tryTake(System.nanoTime(), 3) == 0);
    await().until(() -> Duration.ofNanos(limiter.tryTake(System.nanoTime(), 1)).toMinutes() == 18);
  }

  private Spool open() throws IOException {
    return store.open(
        LockOwner.thisProcess("run", Instant.now()), drainer.wiring().history(), drainer.clock);
  }
}
