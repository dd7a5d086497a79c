package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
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
    assertThat(prune()).isEmpty();
    shop.answer(request -> Response.OK);
    drainer.run();
    prune();
    assertThat(shop.acceptedCount()).isOne();
    assertThat(queue.everythingStored()).doesNotContain(ANN);
  }

  @Test
  void pruningWaitsForAHookUpToItsLimitAndThenSaysSo() throws Exception {
    drainer.set("history", "1d").run();
    queue.add("a", ANN);
    new Drainer(queue, gateway.url()).run();
    drainer.clock.advance("29d");
    assertThat(prune()).isEmpty();
    assertThat(status().backlog()).isOne();
    drainer.clock.advance("3d");
    assertThat(prune()).singleElement().asString().contains("hook shop", "deleted");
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

    shop.answer(request -> summary(request).endsWith("m0") ? Response.OK : Response.of(422, "no"));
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

  private List<String> prune() throws IOException {
    List<String> news = new ArrayList<>();
    Wiring wiring = drainer.wiring();
    new HookExpiry(wiring.openStore().database(), wiring.history(), news::add)
        .apply(drainer.clock.now());
    return news;
  }
}
