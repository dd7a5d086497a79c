package org.textspool.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.group.Membership;
import org.textspool.message.LockOwner;
import org.textspool.message.Outage;
import org.textspool.pacing.Pace;
import org.textspool.store.Database;
import org.textspool.store.GatewayStatus;
import org.textspool.store.NodeStatus;
import org.textspool.store.NodeStatuses;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.ManualPage;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** The owner here is a member that sends nothing, so that each test says exactly what it wrote. */
class MonitoringTest extends Scene {
  private static final Instant NOON = Instant.parse("2020-06-01T12:00:00Z");
  private static final Outage NO_CREDIT = new Outage(NOON, "HTTP 402 | no credit");

  /** A heartbeat that is fresh however slowly the test runs. */
  private static final Instant FRESH = Instant.now().plus(Duration.ofDays(1));

  private Membership member;

  @AfterEach
  void release() throws IOException {
    if (member != null) {
      member.close();
    }
  }

  @Test
  void aGatewayThatIsDownLeadsTheDiagnosis() throws Exception {
    watch();
    write(true, FRESH, null, gateway("main", NO_CREDIT), gateway("backup", null));
    JsonObject status = cli.run(on("status"), "--time-zone", "Europe/Berlin").expect(0).json();
    assertThat(status.getString("diagnosis"))
        .isEqualTo("gateway main is down since 2020-06-01T12:00:00Z: HTTP 402 | no credit");
    JsonObject main = status.getJsonArray("gateways").getJsonObject(0);
    assertThat(main.getBoolean("up")).isFalse();
    assertThat(main.getString("downSince")).isEqualTo("2020-06-01T12:00:00Z");
    assertThat(main.getJsonObject("attempts").getInt("sent")).isEqualTo(12);
    assertThat(text("--time-zone", "Europe/Berlin"))
        .contains("main: down since 2020-06-01T14:00:00+02:00: HTTP 402", "backup: up\n")
        .doesNotContain("00Z");
    assertThat(check(1)).startsWith("TEXTSPOOL WARNING - gateway main is down").doesNotContain("|");
    write(true, FRESH, null, gateway("main", NO_CREDIT), gateway("backup", NO_CREDIT));
    assertThat(check(2)).contains("CRITICAL", "main", "backup");
  }

  @Test
  void gatewaysAreShownAsLastSeenWhenNothingRuns() throws Exception {
    write(false, NOON, null, gateway("main", NO_CREDIT), gateway("backup", null));
    assertThat(text()).contains("gateway main was last seen down", "backup: up (as last seen, ");
    assertThat(
            cli.run(on("status"))
                .json()
                .getJsonArray("gateways")
                .getJsonObject(1)
                .getString("lastSeen"))
        .isEqualTo(NOON.toString());
    assertThat(metrics()).contains(sample("gateway_up{gateway=\"main\",queue=Q} 0.0"));
  }

  @Test
  void aWatcherWithoutAHeartbeatIsStalled() throws Exception {
    watch();
    write(true, NOON, null, gateway("default", null));
    assertThat(text()).contains("stalled since 2020-06-01T12:00:00Z").doesNotContain("draining");
    assertThat(cli.run(on("status")).json().getBoolean("watcher")).isFalse();
    assertThat(metrics()).contains(sample("watcher_up{queue=Q} 0.0"));
    assertThat(check(2)).contains("stalled since");
  }

  @Test
  void stallingTakesOverTenSecondsOfTheOwnersOwnSilence() throws Exception {
    watch();
    // Written again if the machine took the other three seconds.
    await()
        .untilAsserted(
            () -> {
              write(true, Instant.now().minusSeconds(7), null);
              assertThat(drainer.service().monitor().status().heartbeats().isWatched()).isTrue();
            });
    write(true, Instant.now().minusMillis(10_100), null);
    assertThat(drainer.service().monitor().status().heartbeats().isWatched()).isFalse();
  }

  @Test
  void aGroupsGatewayIsDownIfOneNodeSaysSo() {
    LockOwner owner = LockOwner.thisProcess("watch", NOON);
    List<Heartbeats.Node> nodes =
        List.of(
            new Heartbeats.Node(owner, status(true, null, gateway("main", null)), NOON, false),
            new Heartbeats.Node(
                owner, status(true, null, gateway("main", NO_CREDIT)), NOON, false));
    assertThat(new Heartbeats(NOON, nodes, null, new Counters(List.of(), 0), null).gateways())
        .containsExactly(
            new Heartbeats.GatewayState(
                "main", false, null, NO_CREDIT.since(), NO_CREDIT.reason(), null, Map.of()));
  }

  @Test
  void theCheckFollowsAQueueThroughItsDay() throws Exception {
    assertThat(check(0)).startsWith("TEXTSPOOL OK - ");
    queue.add("waiting", ANN);
    assertThat(check(1)).contains("nothing is draining");
    watch();
    write(true, FRESH, null, gateway("default", null));
    check(0);
    write(true, FRESH, NOON, gateway("default", null));
    assertThat(check(1)).contains("a due message has waited");
    member.close();
    assertThat(check(2)).contains("ended without a word");
    write(false, FRESH, null, gateway("default", null));
    cli.set("TEXTSPOOL_WATCH", "true");
    assertThat(check(2)).contains("no watcher is running");
    assertThat(cli.run(on("status"), "--check").expect(2).json().getString("level"))
        .isEqualTo("CRITICAL");
  }

  @Test
  void theCheckIsUnknownForAnyErrorOrWrongUsage() throws Exception {
    assertThat(check(3, "--nonsense")).startsWith("TEXTSPOOL UNKNOWN - --nonsense is unknown");
    check(3, "--prometheus");
    check(3, "--time-zone", "Nowhere");
    assertThat(cli.run("status", "--check").expect(3).out()).contains("queue is not set");
    write(false, NOON, null);
    drainer.wiring().openStore().dropTables();
    check(3);
  }

  @Test
  void theReleaseIsThatOfTheBuild() throws Exception {
    String version = cli.run(on("status")).json().getString("version");

    assertThat(Files.readString(Path.of("pom.xml")))
        .containsPattern("<artifactId>textspool</artifactId>\\s*<version>" + version + "<");
    assertThat(metrics()).contains(sample("build_info{queue=Q,version=\"" + version + "\"} 1.0"));
  }

  @Test
  @Tag("slow")
  void afterKillsTheCountersEqualTheHistory() throws Exception {
    queue.fill(400);
    gateway.answer(request -> Response.okAfter(20));
    for (int kill = 0; kill < 3; kill++) {
      int before = gateway.acceptedCount();
      gateway.holdAfter(120 * (kill + 1));
      Cli.Child doomed = start("--workers", 8);
      awaitAccepted(before + 40);
      doomed.kill();
      assertThat(metrics())
          .contains(sample("sent_total{queue=Q} " + queue.history("sent").size() + ".0"));
    }
    gateway.release();
    drainer.set("workers", "16").run();

    int doubts = queue.history("in-doubt").size();
    assertThat(doubts).isPositive();
    assertThat(metrics())
        .contains(
            sample("sent_total{queue=Q} 400.0"),
            sample(
                "gateway_attempts_total{gateway=\"default\",outcome=\"in-doubt\",queue=Q} "
                    + doubts
                    + ".0"));
  }

  @Test
  void promtoolAcceptsTheMetricsAndTheManualsRules() throws Exception {
    Path promtool = Programs.require("promtool");
    queue.add("urgent", ANN, "priority", "high");
    queue.add("later", ANN, "sendAt", "2999-01-01T00:00:00Z");
    watch();
    write(true, FRESH, null, gateway("main", NO_CREDIT), gateway("backup", null));
    String metrics = metrics();
    assertThat(metrics)
        .contains(
            sample("watcher_up{queue=Q} 1.0"),
            sample("gateway_up{gateway=\"backup\",queue=Q} 1.0"),
            sample("gateway_attempts_total{gateway=\"main\",outcome=\"sent\",queue=Q} 12.0"),
            sample("gateway_attempts_total{gateway=\"main\",outcome=\"in-doubt\",queue=Q} 0.0"),
            sample("oldest_message_age_by_priority_seconds{priority=\"normal\",queue=Q} 0.0"))
        .containsPattern("priority=\"high\".*} [1-9]");
    Programs.run(
        "sh",
        "-c",
        "\"$0\" check metrics < \"$1\"",
        promtool,
        Files.writeString(folder.resolve("metrics"), metrics));

    String manual = Files.readString(Path.of("docs/monitoring.md"));
    String rules = new ManualPage(manual).sections("Add alert rules").block("yaml");
    assertThat(
            Programs.run(
                promtool, "check", "rules", Files.writeString(folder.resolve("rules.yml"), rules)))
        .containsPattern("SUCCESS: [1-9]");
    assertThat(namesIn(manual))
        .filteredOn(name -> !name.startsWith("textspool_hook_"))
        .containsExactlyInAnyOrderElementsOf(namesIn(metrics));
  }

  private static Set<String> namesIn(String text) {
    return Pattern.compile("textspool_\\w+")
        .matcher(text)
        .results()
        .map(found -> found.group())
        .collect(Collectors.toSet());
  }

  private void watch() throws IOException {
    member =
        Membership.join(
            drainer.wiring().openStore(),
            drainer.wiring().layout(),
            LockOwner.thisProcess("watch", NOON),
            1);
  }

  private void write(
      boolean running, Instant heartbeat, Instant oldestDue, GatewayStatus... gateways)
      throws IOException {
    drainer
        .wiring()
        .openStore()
        .database()
        .change(
            Database.Durability.LAZY,
            tx -> {
              new NodeStatuses(tx)
                  .put(
                      member == null ? "gone" : member.token(),
                      heartbeat,
                      status(running, oldestDue, gateways));
              tx.update("UPDATE node SET heartbeat = ?", heartbeat);
              tx.update(
                  "INSERT INTO counter VALUES ('sent', 'main', 12, ?, '') ON CONFLICT DO NOTHING",
                  NOON);
            });
  }

  private static NodeStatus status(boolean running, Instant oldestDue, GatewayStatus... gateways) {
    return new NodeStatus(running, 2, null, null, oldestDue, List.of(gateways));
  }

  private static GatewayStatus gateway(String name, Outage outage) {
    return new GatewayStatus(name, new Pace(5.0, 4, "the set rate"), null, outage, null, Map.of());
  }

  private String text(Object... options) throws Exception {
    return cli.run("status", "--queue", queue, List.of(options)).expect(0).out();
  }

  private String metrics() throws Exception {
    return text("--prometheus");
  }

  private String sample(String line) {
    return "textspool_" + line.replace("=Q", "=\"" + queue + "\"") + "\n";
  }

  private String check(int exit, Object... options) throws Exception {
    Cli.Result result =
        cli.run("status", "--check", "--queue", queue, List.of(options)).expect(exit);
    assertThat(result.out()).hasLineCount(1);
    assertThat(result.err()).isEmpty();
    return result.out();
  }
}
