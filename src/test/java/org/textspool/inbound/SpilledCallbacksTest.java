package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.app.CallbackFactory;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.SpillFolder;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Postgres;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;

class SpilledCallbacksTest extends Scene {
  /** As it is stored: a later release must still read it. */
  private static final String STOP =
      """
      {"gateway":"default","time":"%s","receipts":[],"messages":[{"callId":"c1","from":"%s",\
      "international":false,"to":"","text":"STOP","binary":false}]}\
      """;

  @Test
  void aStopThatIsSpilledDuringOneRequestHoldsForTheNext() throws Exception {
    queue.add("a", BOB);
    queue.add("b", ANN);
    gateway.answer(
        request -> {
          spill(STOP.formatted(drainer.clock.instant(), ANN));
          return Response.OK;
        });

    assertThat(drainer.run().counts().failed()).isOne();

    assertThat(gateway.texts()).containsExactly("a");
    assertThat(queue.reasonOf("failed/b.json")).contains("opt-out list");
  }

  @Test
  void aServerWithNoRunReplaysAndASecondReplayAfterAKillChangesNothing() throws Exception {
    for (int i = 0; i < 2; i++) {
      spill(STOP.formatted(drainer.clock.instant(), ANN));
      CallbackFactory.upkeep(drainer.wiring());
    }
    assertThat(Disk.list(queue.root().resolve("incoming"))).hasSize(1);
    assertThat(queue.root().resolve(".textspool/spill")).isEmptyDirectory();
  }

  @Test
  void aRunWithNothingToSendReplaysToo() throws Exception {
    spill(STOP.formatted(drainer.clock.instant(), ANN));
    drainer.run();
    assertThat(Disk.list(queue.root().resolve("incoming"))).hasSize(1);
  }

  @Test
  void aDamagedFileStopsSendingAndIsNamed() throws Exception {
    queue.add("a", ANN);
    spill("{\"gateway\":");

    assertThatThrownBy(drainer::run).hasMessageContainingAll(".textspool/spill/", "opt-out add");
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  @Tag("slow")
  void aStopAndAReceiptFromAnOutageCountBeforeSendingGoesOn() throws Exception {
    queue.add("a", BOB);
    queue.add("b", ANN);
    try (Postgres postgres = new Postgres()) {
      gateway.answer(
          request -> {
            postgres.stop();
            return Response.CUT;
          });
      drainer.set("database", postgres.url()).watch();
      await()
          .until(
              () ->
                  drainer.news.toString().contains("until it can be recorded")
                      && !gateway.requests().isEmpty());
      String id = gateway.requests().get(0).header("Idempotency-Key").replace("\"", "");
      Instant now = drainer.clock.instant();
      CallbackStore callbacks = CallbackFactory.store(drainer.wiring());
      callbacks.store(
          Callback.ofMessages(
              "default", now, List.of(IncomingMessage.of("", ANN, "", "STOP", null))));
      callbacks.store(
          Callback.ofReceipts(
              "default", now, List.of(Receipt.of(id, "", Receipt.State.DELIVERED, ""))));
      assertThat(Disk.list(queue.root().resolve(".textspool/spill"))).hasSize(2);

      postgres.start();

      drainer.advanceUntil(
          "1s", () -> !queue.failed().isEmpty() && queue.recorded("sent").contains("a"));
      assertThat(drainer.stop().report().counts().sent()).isOne();
      assertThat(gateway.texts()).containsExactly("a");
      assertThat(queue.failed()).containsExactly("b.json");
      assertThat(queue.root().resolve(".textspool/spill")).isEmptyDirectory();
    }
  }

  @Test
  @Tag("slow")
  void aStopThatServeAcknowledgedInAnOutageOutlivesItsKill() throws Exception {
    int port = Programs.freePort();
    try (Postgres postgres = new Postgres()) {
      Cli.Child serve =
          cli.set("TEXTSPOOL_CALLBACK_SECRET", "s3cret")
              .start(
                  on("serve"),
                  "--url",
                  gateway.url(),
                  "--database",
                  postgres.url(),
                  "--listen",
                  port,
                  "--incoming-from-at",
                  "from",
                  "--incoming-text-at",
                  "text");
      queue.add("a", BOB);
      await().until(() -> queue.waiting().isEmpty() && queue.recorded("sent").contains("a"));
      postgres.stop();

      URI call =
          URI.create(
              "http://127.0.0.1:"
                  + port
                  + "/callbacks/default/incoming?token=s3cret&text=STOP&from="
                  + ANN.replace("+", "%2B"));
      // Twilio waits for no longer.
      HttpRequest request = HttpRequest.newBuilder(call).timeout(Duration.ofSeconds(15)).build();
      assertThat(
              HttpClient.newHttpClient()
                  .send(request, HttpResponse.BodyHandlers.discarding())
                  .statusCode())
          .isEqualTo(200);
      serve.kill();
      postgres.start();
      queue.add("b", ANN);

      assertThat(drainer.set("database", postgres.url()).run().counts().failed()).isOne();
      assertThat(gateway.texts()).containsExactly("a");
    }
  }

  private void spill(String json) throws IOException {
    QueueLayout layout = new QueueLayout(queue.root());
    layout.prepare();
    new SpillFolder(layout).add(drainer.clock.instant(), json);
  }
}
