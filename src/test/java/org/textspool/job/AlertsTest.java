package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.search.Check;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

/** The last text about an alert tells its true state, and a storm delays nothing urgent. */
class AlertsTest extends Scene {

  @ParameterizedTest
  @ValueSource(strings = {"workers=4", "repeat-window=15m", "recipient-rate=10/h", "ordered=true"})
  void anAlertThatFlapsPagesEachTimeAndARetriedDeliveryDoesNot(String setting) throws Exception {
    drainer.set("workers", "4").set(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    for (String status : List.of("firing", "firing", "resolved", "resolved", "firing", "firing")) {
      tell(status, "Disk", "critical");
    }

    drainer.run();

    assertThat(gateway.texts()).containsExactly("FIRING Disk", "RESOLVED Disk", "FIRING Disk");
  }

  @ParameterizedTest
  @CsvSource({"500,critical", "501,critical", "500,warning"})
  void aDeferredFiringNeverFollowsItsResolution(int status, String severity) throws Exception {
    gateway.answer(request -> Response.of(status, "oops"));
    tell("firing", "Disk", severity);
    assertThat(drainer.run().counts().deferred()).isEqualTo(1);
    gateway.answer(request -> Response.OK);
    tell("resolved", "Disk", "critical");

    drainer.run();
    drainer.clock.advance("1h");
    drainer.run();

    assertThat(gateway.texts()).containsExactly("RESOLVED Disk");
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aResolutionInDoubtOutdatesTheFiringThatAPersonReleases() throws Exception {
    gateway.answer(request -> Response.CUT);
    drainer.set("in-doubt", "hold");
    queue.add("firing", ANN, "alertKey", "disk");
    queue.add("resolved", ANN, "alertKey", "disk");
    drainer.run();
    gateway.answer(request -> Response.OK);
    cli.run(on("retry"), "firing.json").expect(0);

    drainer.run();

    assertThat(gateway.texts()).containsExactly("firing", "resolved");
    assertThat(queue.held()).containsExactly("resolved.json");
  }

  @Test
  void aScheduledTextIsNotLostToAnEarlierOneAndARepeatIsRemoved() throws Exception {
    drainer.set("repeat-window", "15m");
    queue.put("a.json", TestQueue.json(ANN, "down", "alertKey", "db"));
    queue.put("b.json", TestQueue.json(ANN, "down", "alertKey", "db"));
    queue.add(
        "still down",
        ANN,
        "alertKey",
        "db",
        "sendAt",
        drainer.clock.instant().plusSeconds(60).toString());
    drainer.run();
    drainer.clock.advance("2m");

    drainer.run();

    assertThat(gateway.texts()).containsExactly("down", "still down");
  }

  @Test
  void aCriticalAlertPassesAStormOfWarningsWhichGoAsOneDigest() throws Exception {
    drainer.set("recipient-rate", "3/h").set("workers", "4");
    storm(40);
    tell("firing", "Fire", "critical");
    drainer.run();
    assertThat(gateway.texts()).hasSize(4).contains("FIRING Fire");

    tell("resolved", "W1", "warning");
    tell("resolved", "W9", "warning");
    drainer.clock.advance("61m");
    drainer.run();

    assertThat(gateway.texts()).hasSize(5);
    assertThat(gateway.texts().get(4).lines())
        .hasSize(39)
        .contains("38 alerts:", "RESOLVED W1", "RESOLVED W9", "FIRING W40")
        .doesNotContain("FIRING W9");
    assertThat(queue.waiting()).isEmpty();
    assertThat(queue.failed()).isEmpty();
  }

  @Test
  void aShortDigestCountsNewAlertsAndLeavesNoOldTextStanding() throws Exception {
    drainer.set("recipient-rate", "20/h").set("max-segments", "1");
    storm(40);
    drainer.run();
    for (int i = 1; i <= 20; i++) {
      tell("resolved", "W" + i, "warning");
    }
    drainer.clock.advance("61m");

    drainer.run();

    List<String> digests = gateway.texts().stream().skip(20).toList();
    assertThat(digests).hasSizeBetween(2, 3);
    assertThat(digests.get(0)).endsWith("and 19 more");
    assertThat(digests.stream().flatMap(String::lines).filter(line -> line.startsWith("RESOLVED")))
        .hasSize(20)
        .doesNotHaveDuplicates();
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aDigestThatFailsLosesNothingAndNoOtherMessageJoinsOne() throws Exception {
    drainer.set("recipient-rate", "2/h");
    storm(5);
    drainer.run();
    queue.add("code", ANN);
    drainer.clock.advance("61m");
    gateway.answer(request -> Response.of(501, "oops"));
    drainer.run();
    tell("resolved", "W4", "warning");
    gateway.answer(request -> Response.OK);
    drainer.clock.advance("2h");

    drainer.run();

    assertThat(gateway.texts().stream().skip(2))
        .containsExactlyInAnyOrder("code", "3 alerts:\nFIRING W3\nFIRING W5\nRESOLVED W4");
  }

  @Test
  @Tag("slow")
  void aKillDuringADigestLosesNoAlertAndEndsOnTheTrueState() throws Exception {
    drainer.clock.set(Instant.now().minus(Duration.ofHours(2)));
    drainer.set("recipient-rate", "3/h");
    storm(6);
    drainer.run();
    gateway.answer(request -> Response.okAfter(60_000));
    Cli.Child doomed = start("--recipient-rate", "3/h");
    await().until(() -> gateway.requests().size() == 4);
    doomed.kill();
    gateway.answer(request -> Response.OK);
    drainer.clock.set(Instant.now());
    tell("resolved", "W5", "warning");

    drainer.run();

    assertThat(gateway.texts().stream().skip(3))
        .containsExactly(gateway.requests().get(3).text(), "RESOLVED W5");
    assertThat(gateway.texts().get(3)).isEqualTo("3 alerts:\nFIRING W4\nFIRING W5\nFIRING W6");
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void theCheckNamesAnUrgentMessageThatWaitsAndOthersDoNotWaitForIt() throws Exception {
    drainer.set("recipient-rate", "1/h");
    queue.add("first", ANN, "priority", "high");
    queue.add("second", ANN, "priority", "high");
    queue.add("plain", ANN);
    drainer.run();

    Check check = drainer.service().monitor().health();

    assertThat(gateway.texts()).containsExactly("first", "plain");
    assertThat(check.level()).isEqualTo(Check.Level.WARNING);
    assertThat(check.summary()).contains("urgent", "second.json", "recipient-rate");
  }

  @Test
  void theCheckIsContentWhileOnlyScheduledMessagesWait() throws Exception {
    queue.add(
        "later",
        ANN,
        "priority",
        "high",
        "sendAt",
        drainer.clock.instant().plusSeconds(3600).toString());
    assertThat(drainer.service().monitor().health().level()).isEqualTo(Check.Level.OK);
    drainer.run();
    assertThat(drainer.service().monitor().health().level()).isEqualTo(Check.Level.OK);

    drainer.clock.advance("2h");
    assertThat(drainer.service().monitor().health().level()).isEqualTo(Check.Level.WARNING);
  }

  @Test
  void theQueryGivesPriorityAndExpiry() throws Exception {
    page("firing", "Mild", "warning", Map.of());
    page("firing", "Stale", "critical", Map.of("expires-in", "10m"));
    page("firing", "Raised", "info", Map.of("priority", "high"));
    drainer.clock.advance("11m");

    drainer.run();

    assertThat(gateway.texts()).containsExactly("FIRING Raised", "FIRING Mild");
    assertThat(queue.failed()).hasSize(1);
  }

  private void storm(int warnings) throws Exception {
    for (int i = 1; i <= warnings; i++) {
      tell("firing", "W" + i, "warning");
    }
  }

  private void tell(String status, String name, String severity) throws Exception {
    page(status, name, severity, Map.of());
  }

  private void page(String status, String name, String severity, Map<String, String> query)
      throws Exception {
    String body =
        "{'groupKey':'%1$s','alerts':[{'status':'%2$s','startsAt':'t','labels':{'alertname':'%1$s','severity':'%3$s'}}]}"
            .formatted(name, status, severity);
    drainer.clock.advance("1ms");
    drainer
        .service()
        .alerts()
        .page("am", JsonText.parse(body.replace('\'', '"')).orElseThrow(), List.of(ANN), query);
  }
}
