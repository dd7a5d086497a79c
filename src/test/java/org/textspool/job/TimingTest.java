package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.message.Priority;
import org.textspool.policy.QuietHours;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

/** Which message goes when, on the drainer's injected clock. */
class TimingTest extends Scene {
  @Test
  void priorityGoesFirstAndOtherwiseTheOldest() throws Exception {
    queue.add("low", ANN, "priority", "low");
    queue.add("z", ANN);
    queue.add("a", ANN);
    queue.add("high", ANN, "priority", "high");
    drainer.run();
    assertThat(gateway.texts()).containsExactly("high", "z", "a", "low");
  }

  @Test
  void anUrgentArrivalOvertakesABacklog() throws Exception {
    queue.fill(400);
    gateway.answer(
        request -> {
          if (gateway.requests().size() == 5) {
            queue.add("urgent", ANN, "priority", "high");
          }
          return Response.okAfter(
              gateway.requests().size() < 5 || gateway.texts().contains("urgent") ? 0 : 500);
        });
    drainer.run();
    assertThat(gateway.texts().indexOf("urgent")).isBetween(5, 50);
  }

  @Test
  void aThousandForTomorrowDoNotHoldUpOneForNow() throws Exception {
    String tomorrow = drainer.clock.instant().plusSeconds(86_400).toString();
    for (int i = 0; i < 1000; i++) {
      queue.add("later" + i, ANN, "sendAt", tomorrow);
    }
    queue.add("now", ANN);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 1000, 0, 0));
    drainer.clock.advance("1d");
    assertThat(drainer.run().counts().sent()).isEqualTo(1000);
  }

  @Test
  void expiryIsCheckedAtTheMomentOfSending() throws Exception {
    queue.add("first", ANN);
    queue.add("expires", ANN, "expiresAt", drainer.clock.instant().plusSeconds(1800).toString());
    queue.put("validity", "To: " + ANN + "\nValidity: 30 min\n\nstale");
    queue.add("lasts", ANN);
    gateway.answer(
        request -> {
          drainer.clock.advance("1h");
          return Response.OK;
        });
    queue.add("lifetime", ANN);
    drainer
        .set("lifetime", "100m")
        .set("url", gateway.template() + "&ttl={validity-minutes}")
        .run();
    assertThat(gateway.texts()).containsExactly("first", "lasts");
    Instant queued =
        Files.getLastModifiedTime(queue.root().resolve("failed/lifetime.json")).toInstant();
    assertThat(Long.parseLong(gateway.requests().get(1).fields().get("ttl")))
        .isCloseTo(
            Duration.between(drainer.clock.instant().minusSeconds(3600), queued.plusSeconds(6000))
                .toMinutes(),
            Offset.offset(1L));
    assertThat(queue.failed()).containsExactly("expires.json", "lifetime.json", "validity");
    assertThat(queue.reasonOf("failed/validity")).contains("expired");
  }

  @ParameterizedTest
  @CsvSource({"pass,1", "wait,0"})
  void quietHoursHoldMessagesUntilMorning(String high, int sentAtNight) throws Exception {
    queue.add("normal", ANN);
    queue.add("high", ANN, "priority", "high");
    drainer
        .set("quiet-hours", "21:00-08:00")
        .set("time-zone", "Asia/Tokyo")
        .set("quiet-hours-high", high);
    drainer.clock.set(Instant.parse("2099-01-01T02:00:00+09:00"));
    assertThat(drainer.run().counts().sent()).isEqualTo(sentAtNight);
    drainer.clock.advance("6h");
    drainer.run();
    assertThat(gateway.texts()).containsExactly("high", "normal");
  }

  @ParameterizedTest
  @CsvSource({
    "21:00, 08:00, 2027-03-27T22:00:00Z, 2027-03-28T07:00:00Z",
    "21:00, 08:00, 2027-10-30T21:00:00Z, 2027-10-31T08:00:00Z",
    "21:00, 01:30, 2027-03-27T22:00:00Z, 2027-03-28T01:00:00Z",
    "12:00, 13:00, 2027-01-05T11:59:59Z, 2027-01-05T11:59:59Z",
    "12:00, 13:00, 2027-01-05T12:00:00Z, 2027-01-05T13:00:00Z"
  })
  void quietHoursFollowTheWallClockAcrossItsChanges(
      LocalTime start, LocalTime end, Instant now, Instant opening) {
    assertThat(
            new QuietHours(start, end, ZoneId.of("Europe/London"), true, false)
                .nextOpening(now, Priority.NORMAL))
        .isEqualTo(opening);
  }

  @Test
  void theBackOffDoublesAndEndsInFailure() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.of(408, "later"));
    drainer.set("backoff", "1h").set("backoff-max", "1d").set("retry-for", "3h");
    List<Integer> requests = new ArrayList<>();
    for (String pause : List.of("40m", "25m", "80m", "45m", "0")) {
      drainer.run();
      requests.add(gateway.requests().size());
      drainer.clock.advance(pause);
    }
    assertThat(requests).containsExactly(3, 3, 6, 6, 9);
    assertThat(queue.reasonOf("failed/a.json")).startsWith("still not taken after 3h");
  }

  @Test
  void deferredAndNewMessagesTakeTurns() throws Exception {
    queue.fill(3);
    gateway.answer(request -> Response.of(408, "later"));
    drainer.run();
    gateway.answer(request -> Response.OK);
    for (int i = 0; i < 3; i++) {
      queue.add("new" + i, ANN);
    }
    drainer.clock.advance("1h");
    drainer.run();
    assertThat(gateway.texts())
        .extracting(text -> text.charAt(0))
        .containsExactly('m', 'n', 'm', 'n', 'm', 'n');
  }

  @Test
  void theOptOutListIsReadAgainWhenItChanges() throws Exception {
    Path list =
        Files.writeString(folder.resolve("opt-out"), "\uFEFF# asked by phone\r\n+44 7700*\r\n");
    queue.add("prefix", "+447700900123");
    queue.add("before", BOB);
    queue.add("after", BOB);
    gateway.answer(
        request -> {
          Files.writeString(list, "+1 202-555-0102\n", StandardOpenOption.APPEND);
          return Response.OK;
        });
    drainer.set("opt-out", list.toString()).run();
    assertThat(gateway.texts()).containsExactly("before");
    assertThat(queue.reasonOf("failed/after.json")).contains("opt-out");
  }

  @Test
  void orderedKeepsTheOrderOfTwoSpellingsOfOnePhone() throws Exception {
    queue.add("first", "+5491155550101");
    queue.add("second", "+541155550101");
    gateway.answer(request -> gateway.requests().size() == 1 ? Response.of(408, "") : Response.OK);

    drainer.set("ordered", "true").run();

    assertThat(gateway.texts()).containsExactly("first", "second");
  }

  @Test
  void orderedKeepsEachRecipientsOrderThroughThrottlingAndRetries() throws Exception {
    List<String> people = List.of(ANN, BOB, "+12025550103");
    queue.add("scheduled", ANN, "sendAt", "2999-01-01T00:00:00Z");
    for (int i = 0; i < 30; i++) {
      queue.add("m" + (100 + i), people.get(i % 3), "priority", i % 4 == 0 ? "high" : "low");
    }
    Set<String> tried = ConcurrentHashMap.newKeySet();
    gateway.answer(
        request ->
            tried.add(request.text()) && request.text().matches(".*[147]")
                ? Response.of(request.text().endsWith("7") ? 429 : 408, "")
                : Response.OK);
    assertThat(drainer.set("ordered", "true").set("workers", "8").run().counts().sent())
        .isEqualTo(30);
    people.forEach(
        person ->
            assertThat(
                    gateway.requests().stream()
                        .filter(request -> request.to().equals(person))
                        .map(FakeGateway.Seen::text))
                .isSorted());
    assertThat(gateway.mostInFlight()).isLessThanOrEqualTo(3);
  }

  @Test
  void underOrderedADeferredMessageHoldsUpOnlyItsRecipient() throws Exception {
    queue.add("stuck", ANN);
    queue.add("behind", ANN);
    queue.add("other", BOB);
    gateway.answer(request -> request.text().equals("stuck") ? Response.of(408, "") : Response.OK);
    drainer.set("ordered", "true").set("backoff", "1h").run();
    drainer.run();
    assertThat(gateway.texts()).containsExactly("other");
  }
}
