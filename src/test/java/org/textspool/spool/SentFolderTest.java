package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;

class SentFolderTest extends Scene {
  @Test
  void aSentFileKeepsItsNameAndBytesAlsoAfterARetry() throws Exception {
    String content = Files.readString(queue.add("a", ANN));
    gateway.answer(request -> Response.of(400, "no"));
    drainer.set("keep-sent", "7d").run();
    assertThat(Disk.list(sent())).isEmpty();
    gateway.answer(request -> Response.OK);
    cli.run(on("retry"), "a.json").expect(0);
    drainer.run();
    drainer.run();
    assertThat(sent().resolve("a.json")).hasContent(content);
    assertThat(gateway.texts()).containsExactly("a");
  }

  @Test
  void theNewestFileHasTheNameAndAllGoInTheirTime() throws Exception {
    for (String to : List.of(ANN, BOB)) {
      queue.add("a", to);
      drainer.set("keep-sent", "7d").run();
    }
    SentFolder kept = new SentFolder(new QueueLayout(queue.root()), Duration.ofDays(7));
    kept.sweep(Instant.now().plus(Duration.ofDays(6)));
    assertThat(Disk.list(sent())).hasSize(2);
    assertThat(sent().resolve("a.json")).content().contains(BOB);
    drainer.clock.advance("8d");
    drainer.watch();
    await().until(() -> Disk.list(sent()).isEmpty());
  }

  @Test
  void aLinkInItsPlaceIsRefusedBeforeAnythingIsSent() throws Exception {
    queue.add("a", ANN);
    Files.createSymbolicLink(sent(), Files.createDirectory(folder.resolve("elsewhere")));
    assertThatThrownBy(drainer.set("keep-sent", "7d")::run).hasMessageContaining("no link");
    assertThat(gateway.requests()).isEmpty();
  }

  private Path sent() {
    return queue.root().resolve("sent");
  }
}
