package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.job.Counts;
import org.textspool.store.Lease;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.FakeGateway.Seen;
import org.textspool.testing.Scene;

class PollingTest extends Scene {
  private final Map<String, String> states = new ConcurrentHashMap<>();
  private volatile boolean repliesAreLost;

  @BeforeEach
  void beAPhone() {
    drainer
        .set("gateway", "android")
        .set("url", gateway.base())
        .set("username", "user")
        .set("password", "phone-password");
    gateway.answer(this::answer);
  }

  @Test
  void nothingIsAskedAndNothingWaitsUnlessPollingIsSet() throws Exception {
    queue.add("a", ANN);
    repliesAreLost = true;
    assertThat(drainer.set("in-doubt", "hold").run().counts().held()).isEqualTo(1);
    drainer.clock.advance("1h");
    drainer.run();
    assertThat(questions()).isEmpty();
    assertThat(queue.history("in-doubt").toString()).doesNotContain("receiptAsked");
  }

  @Test
  void laterRunsAskUntilTheStateIsFinalAndMeanwhileItIsUnknown() throws Exception {
    queue.add("a", ANN);
    queue.add("b", BOB);
    drainer.set("receipt-poll", "1m").run();
    assertThat(questions()).isEmpty();
    drainer.clock.advance("1m");
    drainer.run();
    assertThat(questions()).hasSize(2);
    assertThat(cli.run(on("find"), ANN).out())
        .contains("\"state\":\"sent\"", "\"delivery\":\"unknown\"");

    List<JsonObject> sent = queue.history("sent");
    states.put(sent.get(0).getString("id"), "Delivered");
    states.put(sent.get(1).getString("id"), "Failed");
    drainer.clock.advance("1m");
    drainer.run();
    drainer.clock.advance("1h");
    drainer.run();

    assertThat(questions()).hasSize(4);
    assertThat(queue.recorded("delivered")).containsExactly("a");
    assertThat(cli.run(on("find"), ANN).out())
        .contains("\"state\":\"delivered\"")
        .doesNotContain("unknown");
    assertThat(cli.run(on("find"), BOB).out()).contains("\"state\":\"undelivered\"", "no service");
    assertThat(cli.run("status", "--queue", queue, "--prometheus").out())
        .containsPattern(
            "textspool_receipts_total\\{gateway=\"default\",.*state=\"undelivered\"} 1");
  }

  @Test
  void aLookUpSettlesADoubtAlsoForARunThatBeginsAfterTheWait() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> request.method().equals("GET") ? Response.of(404, "") : Response.CUT);
    assertThat(drainer.set("receipt-poll", "1m").set("in-doubt", "hold").run().counts().deferred())
        .isEqualTo(1);
    gateway.answer(this::answer);
    drainer.clock.advance("1h");

    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 0, 0, 0));
    assertThat(gateway.requests())
        .filteredOn(request -> request.method().equals("POST"))
        .hasSize(1);
  }

  @Test
  void nothingIsAskedWhileAnotherProcessHasTheTurn() throws Exception {
    queue.add("a", ANN);
    drainer.set("receipt-poll", "1m").run();
    drainer.clock.advance("1m");
    Lease other =
        new Lease(drainer.wiring().openStore().database(), "receipt-poll", Duration.ofSeconds(8));
    assertThat(other.hold()).isTrue();
    drainer.run();
    assertThat(questions()).isEmpty();

    other.release();
    drainer.run();
    assertThat(questions()).hasSize(1);
  }

  @Test
  void aGatewayThatCannotBeAskedIsNamedAndAskedAgainLater() throws Exception {
    queue.add("a", ANN);
    drainer.set("receipt-poll", "1m").run();
    states.put(gateway.requests().get(0).json().getString("id"), "Delivered");
    gateway.answer(request -> Response.of(500, ""));
    drainer.clock.advance("1m");
    drainer.run();
    assertThat(drainer.news).anyMatch(news -> news.contains("cannot be asked for receipts"));

    gateway.answer(this::answer);
    drainer.clock.advance("1m");
    drainer.run();
    assertThat(queue.recorded("delivered")).containsExactly("a");
  }

  @Test
  void aWatcherAsksDuringTheWait() throws Exception {
    queue.add("a", ANN);
    repliesAreLost = true;
    drainer.set("receipt-poll", "1m").set("doubt-wait", "1d").watch();
    await().until(() -> !queue.history("sent").isEmpty());
    assertThat(drainer.stop().report().counts().sent()).isEqualTo(1);
    assertThat(queue.history("in-doubt")).hasSize(1);
  }

  @Test
  void withTheHistoryOffAHookStillHearsOfDelivery() throws Exception {
    try (FakeGateway hook = new FakeGateway()) {
      queue.add("a", ANN, "ref", "order-17");
      drainer.set("history", "off").set("receipt-poll", "1m").set("hook.shop.url", hook.url());
      drainer
          .set("hook.shop.secret", "whsec_" + Base64.getEncoder().encodeToString(new byte[32]))
          .run();
      states.put(gateway.requests().get(0).json().getString("id"), "Delivered");
      drainer.clock.advance("1m");
      drainer.run();

      assertThat(hook.requests())
          .extracting(call -> call.json().getString("type"))
          .containsExactly("message.sent", "message.delivered");
      assertThat(hook.requests().get(1).body()).contains("order-17", ANN);
    }
  }

  private Response answer(Seen request) {
    if (request.method().equals("POST")) {
      return repliesAreLost
          ? Response.CUT
          : Response.of(202, stateOf(request.json().getString("id")));
    }
    return Response.of(200, stateOf(request.uri().replaceFirst(".*/", "")));
  }

  private String stateOf(String id) {
    String state = states.getOrDefault(id, "Sent");
    return "{\"id\":\"%s\",\"state\":\"%s\",\"recipients\":[{\"state\":\"%2$s\"%s}]}"
        .formatted(id, state, state.equals("Failed") ? ",\"error\":\"no service\"" : "");
  }

  private List<Seen> questions() {
    return gateway.requests().stream().filter(request -> request.method().equals("GET")).toList();
  }
}
