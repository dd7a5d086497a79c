package org.textspool.group;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.textspool.pacing.EvenLimiter;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;
import org.textspool.spool.Entries;
import org.textspool.spool.FileVersion;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueStore;
import org.textspool.spool.Stores;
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
    try (Stores stores = open()) {
      stores.journal().record(Entries.of("a", Event.SENDING));
      assertThat(stores.journal().waiting(waiting.name(), waiting.content().version())).isEmpty();
      stores.journal().record(waiting);
      stores.journal().sync();
      assertThat(store.readJournal().entries()).containsExactly(waiting);
    }
    try (Stores stores = open()) {
      assertThat(stores.journal().waiting(waiting.name(), waiting.content().version()))
          .contains(waiting);
      assertThat(stores.journal().waiting(waiting.name(), new FileVersion(1, 1))).isEmpty();
    }
  }

  @Test
  void aStaleForgettingLeavesANewerEntry() throws Exception {
    try (Stores stores = open()) {
      stores.journal().record(Entries.of("a", Event.SENT));
      stores.journal().forgetIfStill(Entries.of("a", Event.FAULT));
      assertThat(stores.journal().find("a")).isPresent();
      stores.journal().forget("a");
      assertThat(stores.journal().entries()).isEmpty();
    }
  }

  @Test
  void aHolderIsSeenAndHearsOnlyItsOwnStop() throws Exception {
    try (Stores stores = open()) {
      assertThat(stores.lock().isStopRequested()).isFalse();
      store.requestStop(store.owners().get(0));
      assertThat(stores.lock().isStopRequested()).isTrue();
    }
    assertThat(store.owners()).isEmpty();
    try (Stores stores = open()) {
      assertThat(stores.lock().isStopRequested()).isFalse();
    }
  }

  @Test
  void theLimiterSpacesByCost() {
    Rate rate = Rate.parse("10/h");
    Limiter limiter =
        store instanceof GroupStore group ? group.limiter("default", rate) : new EvenLimiter(rate);
    assertThat(limiter.tryTake(0, 3)).isZero();
    assertThat(Duration.ofNanos(limiter.tryTake(0, 1)).toMinutes()).isEqualTo(18);
  }

  private Stores open() throws IOException {
    return store.open(
        LockOwner.thisProcess("run", Instant.now()), drainer.wiring().history(), drainer.clock);
  }
}
