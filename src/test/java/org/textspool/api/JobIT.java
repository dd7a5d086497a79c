package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.transport.Kannel;

class JobIT extends ServerScene {
  @Deployment(testable = false)
  static WebArchive war() {
    return packagedWar();
  }

  @Test
  void aMixGivesTheRightFilesAndCounts() throws Exception {
    queue.fill(10);
    gateway.answer(
        request ->
            switch (request.text()) {
              case "m1" -> Response.of(400, "no such handset");
              case "m2", "m3" -> Response.of(408, "later");
              default -> Response.OK;
            });
    JsonObject result = drain("");
    assertThat(Stream.of("status", "exitStatus").map(result::getString))
        .containsExactly("COMPLETED", "COMPLETED_WITH_UNSENT");
    assertThat(Stream.of("sent", "failed", "deferred").map(result::getInt))
        .containsExactly(7, 1, 2);
    assertThat(
            Stream.of("READ_COUNT", "WRITE_COUNT", "PROCESS_SKIP_COUNT")
                .map(result.getJsonObject("metrics")::getInt))
        .containsExactly(gateway.requests().size(), 7, 1);
    assertThat(queue.failed()).containsExactly("m1.json");
    assertThat(queue.waiting()).containsExactly("m2.json", "m3.json");
    assertThat(get("executions").getJsonArray("executions").get(0)).isEqualTo(result);
  }

  @Test
  void aQueueWithADuplicateDrainsThroughKannel() throws Exception {
    List<String> texts = queue.fill(100);
    queue.add("twice", ANN, "dedupKey", "k");
    queue.put("again.json", Files.readString(queue.root().resolve("twice.json")));
    try (Kannel kannel = new Kannel(folder)) {
      kannel.start();
      kannel.connectCentre();
      configure(
          "gateway=kannel",
          "url=" + kannel.url(),
          "username=spool",
          "password=s3cret",
          "from=Shop",
          "recipient-rate=1000/h");
      JsonObject result = drain("{'workers':8}");
      assertThat(Stream.of("sent", "duplicate").map(result::getInt)).containsExactly(101, 1);
      assertThat(kannel.awaitParts(101))
          .extracting(Kannel.Part::payload)
          .hasSize(101)
          .containsAll(texts)
          .contains("twice");
    }
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aReceiptIsRecordedAndAStopBlocksAScheduledMessage() throws Exception {
    String base = "http://" + HOST + "/textspool";
    configure(
        "gateway=kannel",
        "url=" + gateway.base(),
        "username=spool",
        "password=s3cret",
        "from=Shop",
        "public-url=" + base,
        "callback-secret=only-a-test");
    gateway.answer(request -> Response.of(202, "0: Accepted for delivery"));
    queue.add("first", ANN);
    assertThat(drain("").getInt("sent")).isEqualTo(1);
    String receipt = gateway.requests().get(0).fields().get("dlr-url");
    callBack(receipt.replace("%d", "1").replace("%A", ""));
    await().until(() -> queue.recorded("delivered").contains("first"));

    queue.add("second", ANN, "sendAt", "2020-01-01T00:00:00Z");
    callBack(
        receipt.substring(0, receipt.indexOf("receipt?"))
            + "incoming?token=only-a-test&id=1&to=555&body=STOP&coding=0&charset=UTF-8&from="
            + ANN.replace("+", "%2B"));
    assertThat(drain("").getInt("failed")).isEqualTo(1);
    assertThat(gateway.texts()).containsExactly("first");
    assertThat(queue.root().resolve("incoming")).isDirectoryContaining("glob:**.json");
  }

  @Test
  void sixtyFourWorkersAreSixtyFourRequestsAtOnce() throws Exception {
    queue.fill(200);
    gateway.gather(64);
    assertThat(drain("{'workers':64}").getString("exitStatus")).isEqualTo("COMPLETED");
    assertThat(gateway.mostInFlight()).isEqualTo(64);
  }

  @Test
  void withTooFewThreadsAllIsSentAndTheLogSaysWhatToRaise() throws Exception {
    queue.fill(200);
    gateway.answer(request -> Response.okAfter(5000));
    assertThat(drain("{'workers':200}").getInt("sent")).isEqualTo(200);
    assertThat(Files.readString(serverFile("server.log")))
        .contains("of 200 workers at once. Raise");
  }

  @Test
  void anExecutionThatFailedOnBadCredentialsRestarts() throws Exception {
    List<String> texts = queue.fill(40);
    gateway.answer(
        request -> gateway.acceptedCount() < 10 ? Response.OK : Response.of(401, "who are you"));
    JsonObject failed = drain("{'workers':7}");
    assertThat(failed.getString("status")).isEqualTo("FAILED");
    assertThat(failed.getString("problem")).contains("who are you");
    gateway.gather(7);
    JsonObject restarted = ended(post(route(failed) + "/restart", ""));
    assertThat(restarted.getString("status")).isEqualTo("COMPLETED");
    assertThat(restarted.getInt("instance")).isEqualTo(failed.getInt("instance"));
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(queue.waiting()).isEmpty();
  }

  /** The test servers' time-out is five seconds, and here a single chunk is longer. */
  @Test
  void aDrainOutlastsTheServersTransactionTimeOut() throws Exception {
    queue.fill(2);
    gateway.answer(request -> Response.okAfter(7000));
    JsonObject result = drain("{'workers':1}");
    assertThat(result.getString("exitStatus")).isEqualTo("COMPLETED");
    assertThat(result.getJsonObject("metrics").getInt("WRITE_COUNT")).isEqualTo(2);
  }

  @Test
  void theServersHttpClientRepeatsNoGet() throws Exception {
    queue.fill(1);
    configure("url=" + gateway.template());
    gateway.answer(request -> Response.CUT);
    assertThat(drain("{'in-doubt':'hold'}").getInt("held")).isEqualTo(1);
    assertThat(gateway.requests()).hasSize(1);
  }

  @Test
  void aStopCutsALongWaitShortAndARestartGoesOn() throws Exception {
    List<String> texts = queue.fill(20);
    JsonObject running = post("executions", "{'rate':'1/2s'}");
    awaitAccepted(1);
    post(route(running) + "/stop", "");
    assertThat(ended(running).getString("status")).isEqualTo("STOPPED");
    assertThat(queue.waiting()).isNotEmpty();
    assertThat(ended(post(route(running) + "/restart", "{'rate':'100/s'}")).getString("status"))
        .isEqualTo("COMPLETED");
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  void theServerAndTheCommandLineRespectEachOthersLockAndFinishEachOthersWork() throws Exception {
    List<String> texts = queue.fill(40);
    Cli.Child first = start("--rate", "1/s");
    awaitAccepted(1);
    assertThat(call("operator", "executions", "").statusCode()).isEqualTo(409);
    first.signal("TERM");
    first.finish();
    JsonObject running = post("executions", "{'rate':'1/s'}");
    awaitAccepted(gateway.acceptedCount() + 1);
    assertThat(run().expect(1).err()).contains("in use by", "server");
    cli.run(on("stop")).expect(0);
    assertThat(ended(running).getString("status")).isEqualTo("STOPPED");
    run().expect(0);
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  void theScheduleDrainsAndNeverOverlapsItself() throws Exception {
    List<JsonValue> before = get("executions?limit=1000").getJsonArray("executions");
    queue.fill(2);
    gateway.answer(request -> Response.okAfter(2500));
    configure("schedule=1s", "workers=1");
    awaitAccepted(2);
    List<JsonObject> after =
        get("executions?limit=1000").getJsonArray("executions").getValuesAs(JsonObject.class);
    assertThat(after).hasSize(before.size() + 1);
    assertThat(ended(after.get(0)).getInt("sent")).isEqualTo(2);
  }

  private static void callBack(String url) throws IOException {
    URI.create(url).toURL().openStream().close();
  }
}
