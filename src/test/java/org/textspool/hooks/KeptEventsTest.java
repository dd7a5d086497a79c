package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.textspool.app.Spooler;
import org.textspool.app.Wiring;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway.Response;

/** Events outlive the history's settings, the queue's lock and crashes. */
class KeptEventsTest extends HookScene {
  @Test
  void withoutAHistoryEventsAreKeptUnlistedUntilHandedOver() throws Exception {
    shop.answer(request -> Response.of(503, "later"));
    queue.add("a", ANN);
    drainer.set("history", "off").run();
    assertThat(cli.run(on("list"), "--events").expect(0).out()).doesNotContain(ANN);
    drainer.clock.advance("29d");
    shop.answer(request -> Response.OK);
    drainer.run();
    drainer.close();
    assertThat(shop.acceptedCount()).isOne();
    assertThat(queue.everythingStored()).doesNotContain(ANN);
  }

  @Test
  void aRunWithoutTheHookDeletesWhatHasWaitedTooLongAndSaysSo() throws Exception {
    drainer.set("history", "1d").run();
    queue.add("a", ANN);
    new Drainer(queue, gateway.url()).run();
    Drainer without = new Drainer(queue, gateway.url()).set("history", "1d");
    without.clock.advance("32d");

    try (without) {
      without.watch();
      await().until(() -> without.news.toString().contains("hook shop has not taken the events"));
    }

    assertThat(List.of(status().backlog(), status().lostDays())).containsExactly(0L, 1L);
  }

  @Test
  void twoServersShareAHookWithoutTheQueuesLockAndEitherCarriesOnAlone() throws Exception {
    Wiring wiring = drainer.wiring();
    try (Spooler second = new Spooler(news -> {})) {
      try (Spooler first = new Spooler(news -> {})) {
        first.serveHooks(wiring);
        second.serveHooks(wiring);
        queue.add("a", ANN);
        cli.run(on("hold"), "a.json").expect(0);
      }
      cli.run(on("drop"), "a.json").expect(0);
    }
    assertThat(heard()).containsExactly("message.held a", "message.dropped a");
  }

  @Test
  void setAsideEventsAreSentAgainUnderTheirIdsOrCleared() throws Exception {
    shop.answer(request -> Response.of(422, "no"));
    queue.fill(2);
    drainer.run();
    JsonObject first = hook("list", "shop").json().getJsonArray("setAside").getJsonObject(0);
    assertThat(first.getString("id")).isEqualTo(shop.requests().get(0).header("webhook-id"));
    assertThat(first.getJsonObject("event")).isEqualTo(shop.requests().get(0).json());

    shop.answer(request -> summary(request).endsWith("m1") ? Response.OK : Response.of(422, "no"));
    assertThat(hook("resend", "shop").json().getInt("events")).isEqualTo(2);
    drainer.run();

    assertThat(shop.requests().get(2).header("webhook-id")).isEqualTo(first.getString("id"));
    assertThat(hook("clear", "shop").json().getInt("events")).isOne();
    assertThat(status().needsAttention()).isFalse();
  }

  @Test
  void aHookIsRemovedOnlyOnceNothingServesIt() throws Exception {
    shop.answer(request -> Response.of(503, "later"));
    queue.add("a", ANN);
    drainer.watch();
    await().until(() -> !heard().isEmpty());
    assertThat(hook("remove", "shop").expect(2).out()).contains("is being served");
    drainer.stop();

    assertThat(hook("remove", "shop").json().getInt("events")).isOne();

    assertThat(hook("list").json().getJsonArray("hooks")).isEmpty();
    assertThat(hook("resend", "shop").expect(2).out()).contains("no hook named");
  }

  @Test
  void aHookThatHasSetNothingAsideIsShownToAPerson() throws Exception {
    drainer.run();

    assertThat(cli.run("hook", "list", "shop", "--queue", queue).expect(0).out())
        .contains("shop: up to date");
  }
}
