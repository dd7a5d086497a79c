package org.textspool.job;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.Spooler;
import org.textspool.cli.EmbeddedRuns;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** What a watcher makes of files that come, change and fall due while it runs. */
class WatcherTest extends Scene {
  @Test
  void underOrderedEveryScheduledMessageGoesWhenItsTimeComes() throws Exception {
    Random random = new Random(1);
    for (int i = 0; i < 600; i++) {
      queue.add(
          "m" + i,
          "+1202555010" + i % 5,
          "sendAt",
          drainer.clock.now().plusMillis(random.nextInt(6000)).toString());
    }
    drainer.set("ordered", "true").set("workers", "4").watch();
    drainer.advanceUntil("50ms", () -> gateway.acceptedCount() == 600);
    assertThat(drainer.stop().report().counts()).isEqualTo(new Counts(600, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void underOrderedARetriedMessageKeepsItsPlace() throws Exception {
    queue.add("first", ANN);
    queue.add("second", ANN);
    gateway.answer(
        request ->
            Response.of(
                request.text().equals("first") && queue.history("retried").isEmpty() ? 408 : 200,
                ""));
    drainer
        .set("ordered", "true")
        .set("workers", "4")
        .set("backoff", "1d")
        .set("backoff-max", "1d")
        .watch();
    await()
        .until(
            () ->
                queue.history("deferred").size() == 1
                    && queue.waiting().size() == 2
                    && queue.isAtRest());

    for (int i = 0; i < 200; i++) {
      queue.add("busy" + i, BOB);
    }
    cli.run(on("retry"), "--deferred").expect(0);
    awaitAccepted(202);
    assertThat(gateway.texts()).containsSubsequence("first", "second");
  }

  @Test
  void underOrderedAFileThatIsSettlingIsNotOvertaken() throws Exception {
    drainer.set("ordered", "true").set("settle", "1h").watch();
    queue.add("first", ANN);
    cli.run(on("enqueue"), "--to", ANN, "--text", "second").expect(0);
    cli.run(on("enqueue"), "--to", BOB, "--text", "other").expect(0);
    awaitAccepted(1);
    drainer.clock.advance("2h");
    awaitAccepted(3);
    assertThat(gateway.texts()).containsExactly("other", "first", "second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void aScheduledFileThatIsRewrittenInPlaceIsSeenAtOnce(String events) throws Exception {
    Path file = queue.add("later", ANN, "sendAt", "2999-01-01T00:00:00Z");
    queue.add("first", BOB);
    drainer.set("file-events", events).watch();
    awaitAccepted(1);
    Files.writeString(file, TestQueue.json(ANN, "now"));
    // A pass that only the clock would bring about comes after 30 s.
    await().atMost(Duration.ofSeconds(25)).until(() -> gateway.texts().contains("now"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"to\": \"+12025550101\", \"te"})
  void jsonThatEndsEarlyWaitsForItsWriter(String start) throws Exception {
    Path file = Files.writeString(queue.root().resolve("a.json"), start);
    drainer.unset("settle").watch();
    sendAnother("30s");
    Files.writeString(file, "{\"to\": \"+12025550101\", \"text\": \"whole\"}");
    awaitAccepted(2);
    assertThat(gateway.texts()).containsExactly("another", "whole");
  }

  @Test
  void jsonThatIsNeverFinishedFailsAfterAMinute() throws Exception {
    Files.writeString(queue.root().resolve("a.json"), "{\"to\":");

    drainer.start();
    sendAnother("50s");
    assertThat(queue.failed()).isEmpty();
    drainer.clock.advance("15s");
    assertThat(drainer.finish().report().counts().failed()).isEqualTo(1);
  }

  @Test
  void aHeaderFileWaitsForAsLongAsItsWriterHasItOpen() throws Exception {
    drainer.unset("settle").watch();
    try (Writer writer = Files.newBufferedWriter(queue.root().resolve("alarm"))) {
      writer.append("To: 12025550103\n\nDo not ").flush();
      sendAnother("3s");
      sendAnother("3s");
      writer.append("restart pump 3.");
    }
    drainer.advanceUntil("1s", () -> gateway.acceptedCount() == 3);
    assertThat(gateway.texts()).containsExactly("another", "another", "Do not restart pump 3.");
  }

  @Test
  void aFileThatGrewAfterItWasReadIsKeptAndTheNoticeSaysWhatWent() throws Exception {
    Path file = queue.put("alarm", "To: 12025550103\n\nDo not ");
    Path link = Files.createLink(folder.resolve("handle"), file);
    gateway.answer(
        request -> {
          if (request.text().equals("Do not")) {
            Files.writeString(link, "restart.", APPEND);
          }
          return Response.OK;
        });
    assertThat(drainer.run().notices())
        .singleElement()
        .asString()
        .contains("alarm was written to", "first 24 bytes went");
    drainer.run();
    assertThat(gateway.texts()).containsExactly("Do not", "Do not restart.");
  }

  @Test
  void whatWasIgnoredInAFileOrSaidByTheGatewayIsNotLost() throws Exception {
    queue.add("a", ANN, "prority", "high");
    gateway.answer(request -> Response.of(200, "Taken 12"));
    assertThat(drainer.run().notices()).singleElement().asString().contains("prority");
    assertThat(queue.history("sent").get(0).getString("reply")).isEqualTo("Taken 12");
  }

  @Test
  void aBlockedConsoleDoesNotStopTheHeartbeat() throws Exception {
    queue.add("a", ANN, "prority", "high");
    CountDownLatch blocked = new CountDownLatch(1);
    Semaphore console = new Semaphore(0);
    Spooler spooler =
        new Spooler(
            news -> {
              blocked.countDown();
              console.acquireUninterruptibly();
            });
    FutureTask<Execution> run =
        new FutureTask<>(() -> EmbeddedRuns.run(spooler, drainer.wiring(), loop -> {}));
    new Thread(run).start();
    blocked.await();
    Callable<Long> heartbeat =
        () -> queue.query("SELECT heartbeat FROM node", row -> row.number("heartbeat")).get(0);
    long before = heartbeat.call();
    await().until(heartbeat, beat -> beat > before);
    console.release(100);
    assertThat(run.get().report().counts().sent()).isEqualTo(1);
  }

  /** Moves the clock on, and has a whole file sent, so that the scanner has surely looked since. */
  private void sendAnother(String later) throws IOException {
    int before = gateway.acceptedCount();
    drainer.clock.advance(later);
    queue.put("another" + before + ".json", TestQueue.json(BOB, "another"));
    awaitAccepted(before + 1);
  }
}
