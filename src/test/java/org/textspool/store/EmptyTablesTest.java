package org.textspool.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.textspool.message.Pause;
import org.textspool.message.Recipient;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** Writes share transactions, and none may act on what an earlier one found out. */
class EmptyTablesTest extends Scene {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  @Test
  void anOptOutOrAPauseCountsLaterInItsOwnTransaction() throws Exception {
    drainer
        .wiring()
        .openStore()
        .database()
        .change(
            Database.Durability.LAZY,
            tx -> {
              assertThat(new OptOutTable(tx).isEmpty()).isTrue();
              assertThat(new Pauses(tx).covers("main", "")).isFalse();
              new OptOuts(tx, NOW).add(new Recipient(TestQueue.ANN), "", "test");
              new Pauses(tx).add(new Pause(null, null, "test", "", NOW));
              assertThat(new OptOutTable(tx).isEmpty()).isFalse();
              assertThat(new Pauses(tx).covers("main", "")).isTrue();
            });
  }

  @Test
  void whatAnotherProcessAddsCountsInTheNextTransaction() throws Exception {
    Database database = drainer.wiring().openStore().database();
    Database.Work<Boolean> isEmpty = tx -> new OptOutTable(tx).isEmpty();
    assertThat(database.write(Database.Durability.LAZY, isEmpty)).isTrue();
    assertThat(database.read(isEmpty)).isTrue();

    cli.run("opt-out", "add", TestQueue.ANN, "--queue", queue).expect(0);

    assertThat(database.write(Database.Durability.LAZY, isEmpty)).isFalse();
    assertThat(database.read(isEmpty)).isFalse();
  }
}
