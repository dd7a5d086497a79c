package org.textspool.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.format.Numbers;
import org.textspool.message.Recipient;

class OptOutListTest {
  @TempDir Path folder;

  @Test
  void whileItIsBeingSavedNewEntriesCountAtOnceAndMissingOnesStillDo() throws Exception {
    Path file = save(ANN + "\n", Instant.EPOCH);
    OptOutList list = new OptOutList(file, new Numbers(null, Numbers.Check.PLAN));
    list.refresh();

    // Saved again if the machine was so slow that the file had time to settle.
    await()
        .untilAsserted(
            () -> {
              save(ANN + "\n", Instant.EPOCH);
              list.refresh();
              save(BOB + "\n+4477", Instant.now());
              assertThatCode(list::refresh).doesNotThrowAnyException();
              assertThat(Stream.of(ANN, BOB).map(Recipient::new)).allMatch(list::contains);
            });

    save(BOB + "\n", Instant.EPOCH.plusSeconds(1));
    list.refresh();
    assertThat(Stream.of(ANN, BOB).map(Recipient::new).map(list::contains))
        .containsExactly(false, true);
  }

  private Path save(String text, Instant time) throws IOException {
    return Files.setLastModifiedTime(
        Files.writeString(folder.resolve("opt-out"), text), FileTime.from(time));
  }
}
