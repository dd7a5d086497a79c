package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

class QueueToolsTest extends Scene {
  @BeforeEach
  void runAMix() throws Exception {
    queue.add("sent", ANN, "ref", "order-1");
    queue.add("bad", BOB);
    queue.add("worse", BOB);
    queue.add("slow", BOB);
    queue.add("later", BOB, "sendAt", "2999-01-01T00:00:00Z");
    gateway.answer(
        request ->
            request.to().equals(ANN)
                ? Response.OK
                : Response.of(request.text().equals("slow") ? 408 : 400, "no \"way\""));
    drainer.set("backoff", "1h").run();
    queue.add("new", ANN);
  }

  @Test
  void statusCountsAndExplains() throws Exception {
    JsonObject status = cli.run(on("status")).expect(0).json();
    assertThat(status.getJsonObject("counts"))
        .hasToString(
            "{\"waiting\":1,\"scheduled\":1,\"deferred\":1,\"sending\":0,\"failed\":2,\"held\":0}");
    assertThat(status.getString("diagnosis")).contains("nothing is draining");
    assertThat(status.getJsonArray("reasons").getJsonObject(0).getInt("count")).isEqualTo(2);
    assertThat(status).containsKeys("lastSuccess", "nextDue");
    assertThat(cli.run("status", "--queue", queue).expect(0).out()).contains("2 failed: HTTP 400");
    assertThat(cli.run("status", "--queue", queue, "--prometheus").expect(0).out().lines())
        .contains(
            "textspool_messages{queue=\"" + queue + "\",state=\"failed\"} 2.0",
            "textspool_sent_total{queue=\"" + queue + "\"} 1.0",
            "# TYPE textspool_sent_total counter")
        .allMatch(line -> line.matches("# (HELP|TYPE) \\w+ .+|\\w+\\{.*} [0-9.E]+"));
  }

  @Test
  void listAndShowAnswerWhoGotWhat() throws Exception {
    assertThat(
            cli.run(on("list"), "--sent", "--to", "+1 (202) 555-0101")
                .expect(0)
                .json()
                .getJsonArray("events"))
        .singleElement()
        .asString()
        .contains("order-1", "\"gatewayId\":\"g1\"");
    assertThat(cli.run(on("list"), "--sent", "--to", BOB).count("total")).isZero();
    assertThat(cli.run(on("list"), "--failed", "--reason", "WAY").count("total")).isEqualTo(2);
    assertThat(cli.run("list", "--queue", queue, "--limit", 2).expect(0).out())
        .contains("bad.json", "worse.json", "2 of 5");
    assertThat(
            cli.run(on("show"), "slow.json")
                .expect(0)
                .json()
                .getJsonArray("events")
                .getValuesAs(JsonObject.class))
        .extracting(event -> event.getString("event"))
        .containsExactly("fault", "fault", "fault", "deferred");
    cli.run(on("show"), "nothing.json").expect(2);
  }

  @Test
  void aFilterThatMatchesNothingSaysSo() throws Exception {
    assertThat(cli.run("drop", "--queue", queue, "--ref", "none").expect(0).out())
        .isEqualTo("Nothing matched, so nothing was dropped.\n");
    JsonObject none = cli.run(on("drop"), "--ref", "none").expect(0).json();
    assertThat(none.getInt("matched")).isZero();
    assertThat(none.getString("notice")).isEqualTo("nothing matched");
    assertThat(cli.run(on("hold"), "new.json").expect(0).json()).doesNotContainKey("notice");
  }

  @Test
  void aRetrysGatewayComesOnlyFromItsFlagAndMustBeConfigured() throws Exception {
    cli.run(on("retry"), "--failed", "--gateway", "a b").expect(2);
    cli.set("TEXTSPOOL_GATEWAY_BACKUP_URL", gateway.url()).set("TEXTSPOOL_GATEWAY", "backup");
    assertThat(cli.run(on("retry"), "--failed", "--gateway", "bakcup").expect(2).err())
        .contains("no gateway is named 'bakcup': use one of backup");
    cli.run(on("retry"), "--failed", "--gateway", "default").expect(2);
    assertThat(queue.failed()).hasSize(2);
    assertThat(cli.run(on("retry"), "bad.json").expect(0).json()).doesNotContainKey("gateway");
    assertThat(
            cli.run(on("retry"), "worse.json", "--gateway", "Backup")
                .expect(0)
                .json()
                .getString("gateway"))
        .isEqualTo("backup");
  }

  @Test
  void timesForPeopleFollowTheZoneAndJsonStaysInUtc() throws Exception {
    cli.set("TEXTSPOOL_TIME_ZONE", "Asia/Tokyo");
    assertThat(cli.run("status", "--queue", queue).out()).containsPattern("Next due .*\\+09:00");
    assertThat(cli.run("show", "--queue", queue, "later.json").out())
        .contains("2999-01-01T09:00:00+09:00");
    assertThat(cli.run("list", "--queue", queue, "--sent").out()).contains("+09:00");
    assertThat(cli.run(on("show"), "later.json").out())
        .contains("2999-01-01T00:00:00Z")
        .doesNotContain("+09:00");
  }

  @Test
  void quietHoursAreExplainedWithNoWatcher() throws Exception {
    LocalTime now = LocalTime.now(ZoneId.of("Europe/Berlin")).truncatedTo(ChronoUnit.HOURS);
    List<Object> quiet =
        List.of(
            "--queue",
            queue,
            "--time-zone",
            "Europe/Berlin",
            "--quiet-hours",
            now.minusHours(2) + "-" + now.plusHours(3));
    String until = "quiet hours until " + now.plusHours(3);
    assertThat(cli.run("status", quiet).expect(0).out()).contains(until);
    queue.add("alarm", ANN, "priority", "high");
    assertThat(
            cli.run("list", quiet, "--waiting")
                .expect(0)
                .out()
                .lines()
                .filter(line -> line.contains(until)))
        .singleElement()
        .asString()
        .contains("new.json");
    assertThat(cli.run("status", quiet).out()).contains("messages are waiting");
    assertThat(cli.run("status", quiet, "--quiet-hours-high", "wait").out()).contains(until);
  }

  @Test
  void aDryRunCountsTheSenders() throws Exception {
    queue.add("own", ANN, "from", "Alerts");
    queue.add("own too", BOB, "from", "Alerts");
    List<Object> dryRun = List.of("run", "--queue", queue, "--dry-run", "--url", gateway.url());
    assertThat(cli.run(dryRun).expect(0).out())
        .contains("2 from Alerts", "from the gateway's own sender");
    assertThat(
            cli.run(dryRun, "--from", "Shop", "--json")
                .json()
                .getJsonArray("senders")
                .getValuesAs(JsonObject.class))
        .extracting(sender -> sender.getString("from"))
        .containsExactly("Shop", "Alerts");
  }

  @Test
  void droppingSeveralNeedsAYesAndIsRecordedWithWhoDidIt() throws Exception {
    cli.run(on("drop")).expect(2);
    assertThat(cli.run(on("drop"), "--failed").expect(2).err()).contains("--yes");
    assertThat(queue.failed()).hasSize(2);
    cli.set("SUDO_USER", "on-call").run(on("drop"), "--failed", "--yes").expect(0);
    assertThat(queue.root().resolve("failed")).isEmptyDirectory();
    assertThat(queue.history("dropped"))
        .hasSize(2)
        .allMatch(event -> event.getString("by").startsWith("on-call as "));
  }
}
