package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.Wiring;
import org.textspool.search.MessageState;
import org.textspool.settings.SettingsException;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.OnPostgres;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

class LimitsTest extends Scene {

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aStormOfOneTextSendsOneAndTheNextOnlyAfterTheWindow(String ordered) throws Exception {
    drainer.set("repeat-window", "10m").set("workers", "4").set("ordered", ordered);
    repeat(60);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 0, 59, 0));
    repeat(1);
    assertThat(drainer.run().counts().duplicate()).isEqualTo(1);
    drainer.clock.advance("10m");
    repeat(2);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 0, 1, 0));
  }

  @Test
  void aFailedMessageOpensNoWindowAndSpendsNoLimit() throws Exception {
    drainer.set("repeat-window", "10m").set("recipient-rate", "1/h").set("workers", "4");
    drainer.set("daily-limit", "1").set("time-zone", "UTC");
    gateway.answer(
        request -> gateway.requests().size() == 1 ? Response.of(400, "no") : Response.OK);
    repeat(10);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 1, 0, 0, 0, 0, 8, 0));
  }

  @Test
  void aMessageInDoubtIsNoRepeatOfItself() throws Exception {
    gateway.answer(request -> gateway.requests().size() == 1 ? Response.CUT : Response.OK);
    repeat(3);
    drainer.set("repeat-window", "10m").run();
    assertThat(queue.recorded("sent")).containsExactly("r0");
    assertThat(queue.recorded("duplicate")).hasSize(2);
  }

  @Test
  void aScheduledRepeatIsJudgedAtItsOwnTime() throws Exception {
    repeat(1);
    queue.put(
        "later.json",
        TestQueue.json(
            ANN, "disk full", "sendAt", drainer.clock.instant().plusSeconds(3600).toString()));
    drainer.set("repeat-window", "10m").run();
    drainer.clock.advance("61m");
    drainer.run();
    assertThat(gateway.texts()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aRecipientsRateHoldsAcrossRunsAndWhatWaitsIsListedWithItsReason(String ordered)
      throws Exception {
    storm(7);
    queue.add("bob", BOB);
    drainer.set("recipient-rate", "3/h").set("ordered", ordered);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(4, 0, 0, 0, 0, 0, 4, 0, 4));
    assertThat(drainer.service().monitor().status().counts().commonestReasons())
        .extracting(reason -> reason.count() + " " + reason.state() + ": " + reason.reason())
        .containsExactly("4 deferred: kept back by recipient-rate, 3/h");
    drainer.clock.advance("59m");
    assertThat(drainer.run().counts()).isEqualTo(new Counts(0, 0, 0, 0, 0, 0, 4, 0, 4));
    drainer.clock.advance("2m");
    assertThat(drainer.run().counts().limited()).isEqualTo(1);
    drainer.unset("recipient-rate").run();
    assertThat(gateway.texts()).containsExactly("s0", "s1", "s2", "bob", "s3", "s4", "s5", "s6");
  }

  @Test
  void aStormAtASlowRateDelaysNobodyAndIsNotClaimed() throws Exception {
    storm(300);
    queue.add("bob", BOB);
    Path last = queue.root().resolve("s299.json");
    Object changed = Files.getAttribute(last, "unix:ctime");
    drainer.set("recipient-rate", "1/h").set("rate", "1/min").run();
    assertThat(gateway.texts()).containsExactly("s0", "bob");
    // A group's rate goes by the database's clock, which the test does not move.
    if (!getClass().isAnnotationPresent(OnPostgres.class)) {
      assertThat(Duration.ofNanos(drainer.clock.nanos())).isLessThan(Duration.ofSeconds(90));
    }
    drainer.clock.advance("1h");
    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 298, 0, 298));
    assertThat(Files.getAttribute(last, "unix:ctime")).isEqualTo(changed);
  }

  @Test
  void aWatcherLetsTheStormThroughInOrderAndAnUrgentMessageFirst() throws Exception {
    storm(3);
    drainer.set("recipient-rate", "1/h").watch();
    awaitAccepted(1);
    queue.add("urgent", ANN, "priority", "high");
    await()
        .until(
            () -> drainer.service().monitor().status().counts().count(MessageState.DEFERRED) == 2);
    awaitAccepted(2);
    drainer.advanceUntil("10m", () -> gateway.acceptedCount() == 4);
    assertThat(gateway.texts()).containsExactly("s0", "urgent", "s1", "s2");
  }

  @Test
  void aMessageThatExpiresBehindALimitFails() throws Exception {
    storm(2);
    queue.add("stale", ANN, "expiresAt", drainer.clock.instant().plusSeconds(60).toString());
    drainer.set("recipient-rate", "1/h").run();
    drainer.clock.advance("2m");
    drainer.run();
    assertThat(queue.failed()).containsExactly("stale.json");
  }

  @Test
  void theDailyLimitCountsSegmentsUntilLocalMidnightAndHighPriorityPasses() throws Exception {
    drainer.clock.set(Instant.parse("2030-06-01T21:00:00Z"));
    drainer.set("daily-limit", "3").set("time-zone", "Europe/Berlin");
    queue.put("two.json", TestQueue.json(ANN, "x".repeat(200)));
    queue.put("four.json", TestQueue.json(ANN, "x".repeat(500)));
    queue.fill(3);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(2, 0, 1, 0, 0, 0, 2, 0, 2));
    assertThat(queue.reasonOf("failed/four.json")).contains("daily-limit");
    queue.add("urgent", BOB, "priority", "high");
    drainer.clock.advance("59m");
    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 2, 0, 2));
    drainer.clock.advance("2m");
    assertThat(drainer.run().counts().sent()).isEqualTo(2);
  }

  @Test
  void aMessageThatFallsBackIsCountedOnce() throws Exception {
    queue.fill(3);
    drainer.set("daily-limit", "2").set("time-zone", "UTC").set("gateway.other.url", gateway.url());
    drainer.set("url", "http://127.0.0.1:" + Programs.freePort()).set("fallback", "other").run();
    assertThat(gateway.texts()).hasSize(2);
  }

  @Test
  void aNumberOutsideTheAllowedPrefixesFailsAlone() throws Exception {
    queue.add("home", ANN);
    queue.add("abroad", "+447700900123");
    drainer.set("allow-prefixes", "+353, +1").run();
    assertThat(gateway.texts()).containsExactly("home");
    assertThat(queue.reasonOf("failed/abroad.json")).contains("allow-prefixes");
  }

  @ParameterizedTest
  @CsvSource({
    "allow-prefixes, 44, its plus",
    "daily-limit, 100, time-zone",
    "dedup-for, 999d, 366d",
    "recipient-rate, 5000/h, 1000",
    "repeat-window, 0, above zero"
  })
  void aWrongLimitNamesItsCure(String name, String value, String cure) {
    Wiring wiring = drainer.set(name, value).wiring();
    assertThatThrownBy(wiring::check)
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cure);
  }

  @Test
  void aReportOfAnEarlierReleaseHasNoDuplicates() {
    String stored =
        "{\"sent\":2,\"deferred\":0,\"failed\":0,\"held\":0,\"inDoubt\":0,\"waiting\":0,\"notDue\":1,\"messages\":[],\"notices\":[]}";
    assertThat(Report.from(JsonText.parse(stored).orElseThrow()).counts())
        .isEqualTo(new Counts(2, 0, 0, 0, 0, 0, 1, 0, 0));
  }

  private void repeat(int copies) throws IOException {
    for (int i = 0; i < copies; i++) {
      queue.put("r" + i + ".json", TestQueue.json(ANN, "disk full"));
    }
  }

  private void storm(int messages) throws IOException {
    for (int i = 0; i < messages; i++) {
      queue.add("s" + i, ANN);
    }
  }
}
