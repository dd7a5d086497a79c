package org.textspool.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.spool.QueueLayout;
import org.textspool.testing.Drainer;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class DamagedDatabaseTest extends Scene {
  private Path database;

  @BeforeEach
  void optOutAndQueue() throws Exception {
    database = new QueueLayout(queue.root()).database();
    cli.run("opt-out", "add", TestQueue.ANN, "--queue", queue).expect(0);
    queue.add("unwanted", TestQueue.ANN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "emptied", "overwritten", "cut short"})
  void nothingIsSentAndTheErrorSaysWhatToDo(String damage) throws Exception {
    byte[] whole = Files.readAllBytes(database);
    switch (damage) {
      case "deleted" -> Files.delete(database);
      case "emptied" -> Files.write(database, new byte[0]);
      case "overwritten" -> Files.write(database, new byte[whole.length]);
      default -> Files.write(database, Arrays.copyOf(whole, whole.length / 2));
    }

    assertRefused();
    assertRefused();
    assertThat(cli.run(on("status"), "--check").expect(3).out()).contains("restore it");
    Files.write(database, whole);
    assertThat(drainer.run().counts().sent()).isZero();
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aChangedByteIsFoundBeforeAnythingIsSent() throws Exception {
    String bytes = Files.readString(database, ISO_8859_1);
    Files.writeString(
        database, bytes.replaceFirst(Pattern.quote(TestQueue.ANN), TestQueue.BOB), ISO_8859_1);

    assertRefused();
  }

  @Test
  void anyOtherStateShowsThatTheQueueHasBeenUsed() throws Exception {
    Files.delete(database);
    Files.move(database.resolveSibling("format"), database.resolveSibling("executions.db"));

    assertRefused();
  }

  @Test
  void soDoesAReasonFileUntilAPersonStartsAfresh() throws Exception {
    drainer.run();
    drainer.close();
    drainer = new Drainer(queue, gateway.url());
    Files.move(database.getParent(), folder.resolve("state"));
    queue.add("wanted", TestQueue.BOB);

    assertRefused();
    Files.move(queue.root().resolve("failed"), folder.resolve("failed"));
    assertThat(drainer.run().counts().sent()).isEqualTo(1);
  }

  @Test
  void aProcessThatStaysNoticesThatItsDatabaseHasGone() throws Exception {
    drainer.wiring().openStore();
    Files.delete(database);

    assertRefused();
  }

  @Test
  void aWatcherStopsWhenItsDatabaseIsDeletedUnderIt() throws Exception {
    drainer.watch();
    await().until(() -> !queue.failed().isEmpty() && queue.isAtRest());

    Files.delete(database);

    assertThat(drainer.finish().report().problem())
        .contains("textspool.db is missing", "restore it");
  }

  @Test
  void aDatabaseWhoseCreationWasCutOffIsMadeAgain() throws Exception {
    Files.delete(database.resolveSibling("format"));
    Files.write(database, new byte[0]);

    assertThat(drainer.wiring().openStore().isEmpty()).isFalse();
  }

  private void assertRefused() {
    assertThatThrownBy(drainer::run)
        .hasMessageContainingAll("textspool.db", "restore it", "A damaged database");
    assertThat(gateway.requests()).isEmpty();
  }
}
