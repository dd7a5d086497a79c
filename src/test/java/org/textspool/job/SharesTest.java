package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class SharesTest extends Scene {
  @AutoClose private final FakeGateway other = new FakeGateway();

  @Test
  void teamsTakeTurnsByWeightWhoeverQueuedFirst() throws Exception {
    fill("shop", 40);
    fill("bank", 40);
    queue.fill(40);

    drainer.set("team.bank.share", "3").run();

    assertThat(gateway.texts()).hasSize(120).doesNotHaveDuplicates();
    List<String> first = gateway.texts().subList(0, 50);
    assertThat(first.stream().filter(text -> text.startsWith("bank")).count()).isBetween(29L, 31L);
    assertThat(first.stream().filter(text -> text.startsWith("shop")).limit(9))
        .containsExactlyElementsOf(IntStream.range(0, 9).mapToObj(i -> "shop" + i).toList());
  }

  @Test
  void aMessageGoesNextBehindMoreOfAnotherTeamThanFitInMemory() throws Exception {
    fill("shop", 1100);
    queue.add("code", TestQueue.BOB, "team", "bank");
    queue.add("later", TestQueue.BOB, "team", "bank", "priority", "low");
    drainer.start();
    awaitAccepted(20);
    drainer.stop();

    assertThat(gateway.texts().subList(0, 2)).contains("code");
    assertThat(gateway.texts().subList(0, 20)).doesNotContain("later");
  }

  @Test
  void whatATeamSendsAtAnotherPriorityCostsItNoTurn() throws Exception {
    fill("shop", 5);
    fill("bank", 5);
    for (int i = 0; i < 10; i++) {
      queue.add("urgent" + i, TestQueue.BOB, "team", "bank", "priority", "high");
    }

    drainer.run();

    assertThat(gateway.texts().subList(10, 12)).containsExactlyInAnyOrder("shop0", "bank0");
  }

  @Test
  void aBudgetKeepsBackOnlyItsTeamAndOnlyUntilMidnight() throws Exception {
    fill("shop", 4);
    fill("bank", 4);
    drainer.set("time-zone", "UTC").set("team.shop.daily-limit", "2").set("daily-limit", "100");

    Report report = drainer.run();

    assertThat(queue.waiting()).containsExactly("shop2.json", "shop3.json");
    assertThat(report.details())
        .extracting(MessageReport::reason)
        .containsOnly("kept back by team.shop.daily-limit, 2 segments");
    assertThat(drainer.run().counts().sent()).isZero();
    drainer.clock.advance("24h");
    assertThat(drainer.run().counts().sent()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "max-priority, normal, priority, high, normal",
    "from, 'Shop, +1 202 555 0100', from, Bank, +12025550100",
    "gateway, cheap, gateway, main, cheap"
  })
  void aRefusalNamesTheLimitAtIntakeAndAtSending(
      String limit, String value, String member, String refused, String allowed) throws Exception {
    withTwoGateways();
    drainer.set("team.my-shop." + limit, value);
    queue.add("refused", TestQueue.ANN, "team", "my-shop", member, refused);
    queue.add("allowed", TestQueue.ANN, "team", "my-shop", member, allowed);
    queue.add("free", TestQueue.ANN, "team", "bank", member, refused);

    assertThat(drainer.run().counts().sent()).isEqualTo(2);

    assertThat(queue.reasonOf("failed/refused.json")).contains("team.my-shop." + limit);
    cli.set("TEXTSPOOL_TEAM_MY_SHOP_" + limit.toUpperCase(Locale.ROOT).replace('-', '_'), value)
        .set("TEXTSPOOL_GATEWAY_MAIN_URL", gateway.url())
        .set("TEXTSPOOL_GATEWAY_MAIN_PREFIXES", "+1")
        .set("TEXTSPOOL_GATEWAY_CHEAP_URL", other.url());
    List<String> message = List.of("--to", TestQueue.ANN, "--text", "x", "--" + member, refused);
    assertThat(cli.run(on("enqueue"), "--team", "my-shop", message).expect(2).err())
        .contains("team.my-shop." + limit);
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aTeamUsesItsOwnGatewayUnaskedAndNoOtherAsAFallback() throws Exception {
    withTwoGateways();
    drainer.set("team.shop.gateway", "cheap").set("gateway.cheap.fallback", "main");
    other.answer(request -> FakeGateway.Response.of(503, ""));
    queue.add("a", TestQueue.ANN, "team", "shop", "priority", "high");

    drainer.run();

    assertThat(other.requests()).isNotEmpty();
    assertThat(gateway.requests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "share, 0, team.shop.share",
    "max-priority, top, team.shop.max-priority",
    "from, 'a,,b', team.shop.from",
    "gateway, none, no gateway is named 'none'",
    "daily-limit, 5, time-zone is not set"
  })
  void aWrongSettingIsNamed(String name, String value, String complaint) {
    assertThatThrownBy(() -> drainer.set("team.shop." + name, value).wiring().check())
        .hasMessageContaining(complaint);
  }

  @Test
  void anUnknownSettingOfATeamIsRefused() throws Exception {
    cli.set("TEXTSPOOL_TEAM_SHOP_BUDGET", "5");
    assertThat(cli.run(on("status")).expect(2).err()).contains("write team.NAME.daily-limit");
  }

  private void withTwoGateways() {
    drainer
        .unset("url")
        .set("gateway.main.url", gateway.url())
        .set("gateway.main.prefixes", "+1")
        .set("gateway.cheap.url", other.url());
  }

  private void fill(String team, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      queue.add(team + i, TestQueue.ANN, "team", team);
    }
  }
}
