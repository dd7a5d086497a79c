package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.policy.QuietHours;
import org.textspool.store.MessageRow;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

/** Quiet hours where each recipient is. */
class RecipientZoneTest extends Scene {
  private static final String CHICAGO = "+13125550101";
  private static final String LONDON = "+442079460101";

  @AutoClose private final FakeGateway spare = new FakeGateway();

  @BeforeEach
  void atSevenInWashington() {
    drainer.set("quiet-hours", "21:00-08:00").set("quiet-hours-zone", "recipient");
    drainer.clock.set(Instant.parse("2099-01-05T07:00:00-05:00"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void eachWaitsForItsOwnMorningAndHoldsUpNobody(String ordered) throws Exception {
    queue.add("chicago", CHICAGO);
    queue.add("chicago again", CHICAGO);
    queue.add("washington", ANN);
    queue.add("london", LONDON);
    queue.add("abroad", BOB, "timeZone", "Europe/Paris");
    queue.add("urgent", "+13125550102", "priority", "high");
    assertThat(drainer.set("ordered", ordered).run().counts().notDue()).isEqualTo(3);
    assertThat(gateway.texts()).containsExactly("urgent", "london", "abroad");
    drainer.clock.advance("1h");
    drainer.run();
    assertThat(gateway.texts()).hasSize(4).endsWith("washington");
    drainer.clock.advance("1h");
    drainer.run();
    assertThat(gateway.texts()).hasSize(6).endsWith("chicago", "chicago again");
  }

  @Test
  void moreThanFitInMemoryWaitWithoutBeingTouched() throws Exception {
    for (int i = 0; i < 1100; i++) {
      queue.add("night" + i, ANN);
    }
    queue.add("day", LONDON);
    drainer.run();
    assertThat(gateway.texts()).containsExactly("day");
    assertThat(drainer.service().monitor().hasDue()).isFalse();
    assertThat(drainer.service().monitor().status().counts().nextDue())
        .isEqualTo("2099-01-05T13:00:00Z");
    assertThat(drainer.service().dryRun().notDue()).isEqualTo(1100);
  }

  @Test
  void theEveningStopsABacklogAndItsRetries() throws Exception {
    drainer.clock.set(Instant.parse("2099-01-05T20:59:00-05:00"));
    queue.add("retried", ANN);
    queue.add("second", BOB);
    queue.add("chicago", CHICAGO);
    gateway.answer(
        request -> {
          drainer.clock.advance("2m");
          return gateway.requests().size() == 1 ? Response.of(408, "later") : Response.OK;
        });
    drainer.run();
    assertThat(gateway.requests()).hasSize(2);
    assertThat(gateway.texts()).containsExactly("chicago");
    drainer.clock.advance("11h");
    drainer.run();
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void theFallbackKeepsTheNightToo() throws Exception {
    drainer.set("gateway.spare.url", spare.url()).set("fallback", "spare");
    drainer.clock.set(Instant.parse("2099-01-05T20:59:00-05:00"));
    queue.add("washington", ANN);
    queue.add("london", LONDON);
    queue.add("chicago", CHICAGO);
    gateway.answer(
        request -> {
          if (gateway.requests().size() == 1) {
            drainer.clock.advance("2m");
          }
          return Response.of(401, "no credit");
        });

    drainer.run();
    assertThat(spare.texts()).containsExactly("chicago");
    assertThat(gateway.requests())
        .extracting(FakeGateway.Seen::text)
        .startsWith("washington")
        .containsOnlyOnce("washington")
        .doesNotContain("london");

    drainer.clock.advance("11h");
    drainer.run();
    assertThat(spare.texts()).containsExactlyInAnyOrder("chicago", "washington", "london");
  }

  @ParameterizedTest
  @ValueSource(strings = {"resend", "reroute"})
  @Tag("slow")
  void whatAKillLeftInDoubtWaitsForItsOwnMorning(String policy) throws Exception {
    // The run has the real clock. It is night in London, and eight hours later in Los Angeles.
    LocalTime london = LocalTime.now(ZoneId.of("Europe/London")).truncatedTo(ChronoUnit.MINUTES);
    String night = london.minusHours(3) + "-" + london.plusHours(3);
    queue.add("london", LONDON);
    queue.add("la", "+12135550101");
    gateway.holdAfter(0);
    cli.set("TEXTSPOOL_GATEWAY_SPARE_URL", spare.url()).set("TEXTSPOOL_FALLBACK", "spare");
    cli.set("TEXTSPOOL_QUIET_HOURS", night).set("TEXTSPOOL_QUIET_HOURS_ZONE", "recipient");
    Cli.Child doomed = start("--in-doubt", policy);
    await().until(gateway::isHolding);
    doomed.kill();
    gateway.release();

    drainer.set("gateway.spare.url", spare.url()).set("fallback", "spare");
    drainer.set("quiet-hours", night).set("in-doubt", policy);
    drainer.clock.set(Instant.now().plus(Duration.ofHours(8)));
    drainer.run();
    assertThat(gateway.requests())
        .extracting(FakeGateway.Seen::text)
        .containsExactly("la", "london");
    assertThat(spare.requests()).isEmpty();

    drainer.clock.advance("5h");
    drainer.run();
    List<FakeGateway.Seen> again =
        policy.equals("resend") ? gateway.requests().subList(2, 3) : spare.requests();
    assertThat(again)
        .extracting(seen -> seen.header("Idempotency-Key"))
        .containsExactly(gateway.requests().get(0).header("Idempotency-Key"));
    assertThat(gateway.requests().size() + spare.requests().size()).isEqualTo(3);
  }

  @Test
  void aWatcherSendsInTheMorningWhatHasNotExpired() throws Exception {
    queue.add("scheduled", ANN, "sendAt", "2099-01-05T07:10:00-05:00");
    queue.add("stale", ANN, "expiresAt", "2099-01-05T07:30:00-05:00");
    drainer.run();
    drainer.watch().clock.advance("40m");
    await().until(() -> queue.failed().contains("stale.json"));
    assertThat(gateway.requests()).isEmpty();
    drainer.clock.advance("20m");
    awaitAccepted(1);
  }

  @Test
  void otherSettingsLetTheWaitingGo() throws Exception {
    queue.add("a", ANN);
    drainer.run();
    assertThat(gateway.texts()).isEmpty();
    drainer.set("quiet-hours", "21:00-06:00").run();
    assertThat(gateway.texts()).containsExactly("a");
  }

  @Test
  void aZoneIsGivenByOptionAndCheckedThere() throws Exception {
    List<String> message = List.of("--to", ANN, "--text", "x", "--recipient-zone");
    assertThat(cli.run(on("enqueue"), message, "Mars").expect(2).err()).contains("no time zone");
    cli.run(on("enqueue"), message, "Europe/Paris").expect(0);
    queue.add("own key", LONDON, "timezone", "Eastern");
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrder("x", "own key");
  }

  @ParameterizedTest
  @CsvSource({
    // Spain's mobiles may be on the Canary Islands, an hour behind Madrid.
    "+34600000000, 2099-01-05T08:00:00Z",
    "+447700900101, 2099-01-05T08:00:00Z",
    "55501, 2099-01-05T04:00:00Z"
  })
  void aNumberWaitsForAllItsZonesOrElseGoesByTheQueues(String to, Instant opening) {
    assertThat(opening("21:00", "08:00", to, Instant.parse("2099-01-05T02:00:00Z")))
        .isEqualTo(opening);
  }

  @Test
  void zonesThatAreNeverAllAwakeDoNotHoldAMessageForEver() {
    Instant now = Instant.parse("2099-01-05T02:00:00Z");
    Instant opening = opening("12:00", "09:00", "+18005550101", now);
    assertThat(opening).isBetween(now.plusSeconds(3600), now.plusSeconds(86_400));
    assertThat(opening("12:00", "09:00", "+18005550101", opening)).isEqualTo(opening);
  }

  private static Instant opening(String start, String end, String to, Instant now) {
    return new QuietHours(
            LocalTime.parse(start), LocalTime.parse(end), ZoneId.of("Asia/Dubai"), true, true)
        .nextOpening(now, MessageRow.Facts.of(Message.of(new Recipient(to), "x")));
  }
}
