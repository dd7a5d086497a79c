package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.Stores;
import org.textspool.search.Prometheus;
import org.textspool.settings.HookKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.settings.Sources;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.TestQueue;
import org.textspool.war.ServerSettings;

class WebhookTest extends HookScene {
  @Test
  void theSignatureIsThatOfTheStandardsOwnLibrary() {
    String body =
        "{\"type\":\"message.delivered\",\"timestamp\":\"2027-01-15T08:00:00Z\",\"data\":{\"id\":\"m1\"}}";
    assertThat(Signer.parse(SECRET).sign("evt_1", 1_800_000_000, body))
        .isEqualTo("v1,+EiexkXfmcX1EayaJ62X72I3F0r5locX/DHcuh1UJbQ=");
  }

  @Test
  void aPlainRunHandsOverItsOutcomesSignedWithEachSecret() throws Exception {
    String newer = "whsec_" + "B".repeat(32);
    queue.put("a.json", TestQueue.json(ANN, "ж".repeat(71), "ref", "заказ \"1\""));
    queue.add("b", BOB);
    refuse("b");
    drainer.set("hook.shop.secret", SECRET + " " + newer).run();

    assertThat(heard()).containsExactly("message.sent a", "message.failed b");
    FakeGateway.Seen first = shop.requests().get(0);
    Map<String, List<String>> headers = new HashMap<>();
    first.headers().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
    new com.standardwebhooks.Webhook(SECRET).verify(first.body(), headers);
    new com.standardwebhooks.Webhook(newer).verify(first.body(), headers);
    JsonObject data = first.json().getJsonObject("data");
    assertThat(data).isEqualTo(queue.history("sent").get(0));
    assertThat(List.of(data.getString("ref"), data.getInt("segments"), data.getString("encoding")))
        .isEqualTo(List.of("заказ \"1\"", 2, "ucs-2"));
    assertThat(queue.history("failed").get(0).getString("encoding")).isEqualTo("gsm-7");
    assertThat(status().backlog()).isZero();
  }

  @Test
  void aNewHookStartsAtThePresentAndGetsOnlyItsTypes() throws Exception {
    queue.add("old", ANN);
    new Drainer(queue, gateway.url()).run();
    queue.add("new", ANN);
    queue.add("bad", BOB);
    refuse("bad");
    drainer.set("hook.shop.events", "message.sent, gateway.down").run();
    assertThat(heard()).containsExactly("message.sent new");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 302, 400, 401, 500, 503})
  void aReceiverThatFailsForADayGetsEverythingAfterwardsUnderTheSameIds(int status)
      throws Exception {
    shop.answer(request -> Response.of(status, "private-path"));
    queue.fill(6);
    drainer.run();
    drainer.clock.advance("1d");
    drainer.run();
    assertThat(status().backlog()).isEqualTo(6);
    assertThat(drainer.service().monitor().health().summary())
        .contains("hook shop: 6 events waiting", "last error");
    assertThat(Prometheus.render(drainer.service().monitor().status()))
        .containsPattern("textspool_hook_backlog\\{hook=\"shop\".*} 6");
    assertThat(queue.everythingStored() + drainer.news)
        .doesNotContain("private-path", SECRET.substring(6), shop.base());

    shop.answer(request -> Response.OK);
    drainer.run();
    assertThat(shop.acceptedCount()).isGreaterThanOrEqualTo(6);
    assertThat(shop.requests().stream().map(request -> request.header("webhook-id")).distinct())
        .hasSize(6);
    assertThat(status().needsAttention()).isFalse();
    assertThat(status().backlog()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 422})
  void anEventThatIsNeverTakenIsSetAsideAndReported(int status) throws Exception {
    shop.answer(
        request -> summary(request).endsWith("m1") ? Response.of(status, "no") : Response.OK);
    queue.fill(3);
    drainer.run();
    assertThat(shop.acceptedCount()).isEqualTo(2);
    assertThat(status().setAside()).isOne();
    assertThat(hook("list", "shop").expect(0).out()).contains("m1.json", "HTTP " + status);
    assertThat(drainer.news).anyMatch(line -> line.contains("set aside"));
    assertThat(cli.run("status", "--queue", queue, "--check").expect(1).out())
        .contains("1 event set aside");
    assertThat(
            cli.run(on("status"))
                .json()
                .getJsonArray("hooks")
                .getJsonObject(0)
                .getString("lastError"))
        .isEqualTo("HTTP " + status);
  }

  @Test
  void aReceiverThatHangsHoldsUpNeitherSendingNorAnotherHookNorTheEnd() throws Exception {
    try (FakeGateway stuck = new FakeGateway()) {
      stuck.answer(
          request -> {
            new CountDownLatch(1).await();
            return Response.OK;
          });
      drainer
          .set("hook.stuck.url", stuck.url())
          .set("hook.stuck.secret", SECRET)
          .set("hook.stuck.timeout", "1h")
          .set("hook-wait", "0");
      queue.fill(20);
      drainer.watch();
      await().until(() -> heard().size() == 20 && stuck.requests().size() == 1);
      drainer.stop();
      assertThat(drainer.news)
          .anyMatch(line -> line.startsWith("hook stuck has 20 events waiting"));
      await()
          .until(
              () ->
                  Thread.getAllStackTraces().keySet().stream()
                      .noneMatch(thread -> thread.getName().contains("hook-stuck")));
    }
  }

  @Test
  void whatAPersonDoesFromAnotherProcessComesInOrder() throws Exception {
    queue.add("a", ANN);
    refuse("a");
    drainer.watch();
    await().until(() -> queue.failed().size() == 1 && queue.isAtRest());
    gateway.answer(request -> Response.OK);
    cli.run(on("retry"), "a.json").expect(0);
    drainer.advanceUntil("1s", () -> heard().size() == 3);
    assertThat(heard()).containsExactly("message.failed a", "message.retried a", "message.sent a");
  }

  @Test
  void anOutageIsToldOnceAndItsEndByALaterRun() throws Exception {
    queue.fill(4);
    gateway.answer(request -> Response.of(402, "no credit"));
    drainer.set("hook.shop.events", "gateway.down,gateway.up").run();
    drainer.run();
    gateway.answer(request -> Response.OK);
    drainer.clock.advance("1h");
    drainer.run();
    assertThat(heard()).containsExactly("gateway.down default", "gateway.up default");
    assertThat(shop.requests().get(0).body()).contains("no credit");
    assertThat(cli.run(on("list"), "--events").expect(0).out()).doesNotContain("gateway-down");
  }

  @ParameterizedTest
  @CsvSource({
    "hook.shop.secret, whsec_private-path, hook.shop.secret is not usable",
    "hook.shop.secret, '', TEXTSPOOL_HOOK_SHOP_SECRET",
    "hook.shop.url, ftp://private-path, hook.shop.url is not usable",
    "hook.shop.command, true, not both",
    "hook.shop.events, sent, sent is no type of event"
  })
  void aWrongSettingIsNamedWithoutItsValue(String name, String value, String complaint) {
    assertThatThrownBy(drainer.set(name, value)::run)
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("private-path");
  }

  @Test
  void variablesSetAHookAndJobParametersCannot() {
    Settings settings =
        Sources.layered(Map.of(), Map.of("TEXTSPOOL_HOOK_LOG_COMMAND", "tee -a 'my $file'"));
    assertThat(HookSettings.allIn(settings).get(0).command())
        .containsExactly("tee", "-a", "my $file");
    assertThatThrownBy(() -> Sources.layered(Map.of(), Map.of("TEXTSPOOL_HOOK_MY_SHOP_URL", "x")))
        .hasMessageContaining("letters and digits");
    for (Key key : HookKeys.named()) {
      assertThatThrownBy(
              () -> new ServerSettings(new Stores()).wiring(Map.of("hook.log." + key.name(), "x")))
          .hasMessageContaining("cannot be a job parameter");
    }
  }
}
