package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.Outage;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class FailoverTest extends Scene {
  @AutoClose private final FakeGateway spare = new FakeGateway();

  @BeforeEach
  void nameTheFallback() {
    drainer.set("gateway.spare.url", spare.url()).set("fallback", "spare");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 402})
  void aGatewayThatRefusesForAWhileIsShownDownAndThenUsedAgain(int status) throws Exception {
    List<String> texts = new ArrayList<>(queue.fill(40));
    gateway.answer(request -> Response.of(status, "no credit"));
    drainer.watch();
    await().until(() -> spare.acceptedCount() == 40 && mainOutage() != null);
    assertThat(mainOutage().reason()).contains("no credit");

    gateway.answer(request -> Response.OK);
    drainer.clock.advance("1m");
    for (String text : List.of("probe", "next")) {
      queue.add(text, ANN);
      texts.add(text);
    }
    await().until(() -> gateway.acceptedCount() == 2 && mainOutage() == null);
    assertThat(Stream.concat(spare.texts().stream(), gateway.texts().stream()))
        .containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  void aWatcherGivesUpOnlyWhenEveryGatewayRefuses() throws Exception {
    queue.fill(40);
    gateway.answer(request -> Response.of(401, "who are you"));
    spare.answer(request -> Response.of(402, "no credit"));
    assertThat(drainer.watch().finish().report().problem()).contains("who are you", "no credit");
    assertThat(queue.waiting()).hasSize(40);
  }

  @ParameterizedTest
  @ValueSource(ints = {502, 0, 501, 503, 402})
  void underRerouteEachAlertReachesTheFallbackAfterOneAttempt(int status) throws Exception {
    gateway.answer(request -> Response.of(status, "bad gateway"));
    drainer.set("in-doubt", "hold").set("in-doubt-high", "reroute").watch();
    for (int i = 1; i <= 14; i++) {
      queue.add("alert" + i, ANN, "priority", "high");
      int sent = i;
      await().until(() -> spare.acceptedCount() == sent);
      drainer.clock.advance("4s");
    }
    List<String> tried = gateway.requests().stream().map(FakeGateway.Seen::text).toList();
    assertThat(tried).doesNotHaveDuplicates();
    assertThat(drainer.stop().report().counts().inDoubt())
        .isEqualTo(status == 502 || status == 0 ? tried.size() : 0);
  }

  @Test
  void aRerouteSurvivesAKill() throws Exception {
    queue.add("alert", ANN);
    gateway.answer(request -> Response.okAfter(60_000));
    cli.set("TEXTSPOOL_GATEWAY_SPARE_URL", spare.url());
    Cli.Child doomed = start("--fallback", "spare", "--in-doubt", "reroute");
    await().until(() -> gateway.requests().size() == 1);
    doomed.kill();
    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 0, 0, 1, 0, 0, 0, 0));
    assertThat(spare.texts()).containsExactly("alert");
  }

  @Test
  void aMessageHeldInDoubtAtTheFallbackStaysWithItUnlessAPersonSaysOtherwise() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.of(401, "who are you"));
    spare.answer(request -> Response.CUT);
    drainer.set("in-doubt", "hold").run();
    gateway.answer(request -> Response.OK);

    cli.set("TEXTSPOOL_GATEWAY", "default").run(on("retry"), "--held").expect(0);
    drainer.run();
    assertThat(spare.requests()).hasSize(2);
    assertThat(gateway.texts()).isEmpty();

    cli.run(on("retry"), "--held", "--gateway", "default").expect(0);
    drainer.run();
    assertThat(gateway.texts()).containsExactly("a");
  }

  @Test
  void aRetryThroughAnotherGatewayGoesByThatOnesLimits() throws Exception {
    queue.put("long.json", TestQueue.json(ANN, "k".repeat(200)));
    drainer.set("max-segments", "1").run();
    cli.run(on("retry"), "long.json", "--gateway", "spare").expect(0);
    drainer.run();
    assertThat(spare.acceptedCount()).isEqualTo(1);
  }

  @Test
  void byDefaultUrgentMessagesCostOneTimeOutAndProbeNothing() throws Exception {
    gateway.answer(request -> Response.okAfter(60_000));
    queue.add("first", ANN, "priority", "high");
    queue.add("second", BOB, "priority", "high");

    drainer.set("timeout", "3s").set("gateway.spare.timeout", "30s").run();

    assertThat(gateway.requests()).hasSize(1);
    assertThat(spare.texts()).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void anUrgentMessageIsNotTheProbeThatIsDue() throws Exception {
    queue.fill(40);
    gateway.answer(request -> Response.of(402, "no credit"));
    drainer.watch();
    await().until(() -> spare.acceptedCount() == 40);
    drainer.clock.advance("10m");

    queue.add("urgent", ANN, "priority", "high");

    await().until(() -> spare.texts().contains("urgent"));
    assertThat(gateway.requests()).noneMatch(request -> request.text().equals("urgent"));
  }

  @Test
  void anUrgentMessagePassesWorkersThatAllHangAndTheirLine() throws Exception {
    gateway.answer(request -> Response.okAfter(60_000));
    for (int i = 0; i < 9; i++) {
      queue.add("bulk" + i, "+1202555010" + (i + 1));
    }
    drainer.set("workers", "2").set("recipient-rate", "10/h").watch();
    drainer.advanceUntil("100ms", () -> gateway.requests().size() == 2);

    queue.add("urgent", gateway.requests().get(0).to(), "priority", "high");
    drainer.advanceUntil("100ms", () -> spare.acceptedCount() == 1);

    assertThat(spare.texts()).containsExactly("urgent");
    assertThat(gateway.requests()).hasSize(2);
    gateway.close();
  }

  @Test
  void anUrgentMessageDoesNotWaitOutAPauseThatOthersHaveEarned() throws Exception {
    gateway.answer(request -> Response.of(429, "slow down").with("Retry-After", "20"));
    gateway.holdAfter(0);
    queue.add("bulk", BOB);
    drainer.clock.hold();
    drainer.watch();
    await().until(gateway::isHolding);

    queue.add("urgent", ANN, "priority", "high");
    await()
        .until(
            () -> queue.query("SELECT id FROM message WHERE plan <> 0", row -> true).size() == 2);
    gateway.release();

    await().until(() -> spare.texts().contains("urgent"));
    assertThat(gateway.requests()).noneMatch(request -> request.text().equals("urgent"));
  }

  @Test
  void theLastOfManyGatewaysHasItsTurnBeforeAnUrgentMessageIsHeld() throws Exception {
    gateway.answer(request -> Response.CUT);
    drainer
        .set("fallback", "b")
        .set("gateway.b.url", gateway.url())
        .set("gateway.b.fallback", "c")
        .set("gateway.c.url", gateway.url())
        .set("gateway.c.fallback", "spare");
    queue.add("urgent", ANN, "priority", "high");

    drainer.run();

    assertThat(spare.texts()).containsExactly("urgent");
  }

  private Outage mainOutage() throws IOException {
    return drainer.service().monitor().status().heartbeats().gateways().stream()
        .limit(1)
        .filter(state -> !state.up())
        .map(state -> new Outage(state.downSince(), state.reason()))
        .findFirst()
        .orElse(null);
  }
}
