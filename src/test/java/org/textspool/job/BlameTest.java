package org.textspool.job;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.search.Filter;
import org.textspool.search.MessageState;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** No message, and no recipient, is taken for a broken gateway, nor the other way round. */
class BlameTest extends Scene {
  @ParameterizedTest
  @CsvSource({"1,200,20/s", "4,200,", "64,200,", "1,1,", "4,3,"})
  void oneRefusedTextFailsAndTheOthersGo(String workers, int good, String rate) throws Exception {
    queue.add("bad", ANN);
    queue.fill(good);
    gateway.answer(
        request -> request.text().equals("bad") ? Response.of(403, "blocked") : Response.OK);
    Execution run =
        drainer.set("workers", workers).set("rate", requireNonNullElse(rate, "")).execute();
    assertThat(run.report().problem()).isNull();
    assertThat(run.report().counts()).isEqualTo(new Counts(good, 0, 1, 0, 0, 0, 0, 0, 0));
    assertThat(run.metrics())
        .containsEntry("READ_COUNT", (long) gateway.requests().size())
        .containsEntry("WRITE_COUNT", (long) good)
        .containsEntry("PROCESS_SKIP_COUNT", 1L);
    assertThat(queue.reasonOf("failed/bad.json")).startsWith("HTTP 403: blocked");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          twilio  | 400 | {"code":21659,"message":"not yours"} | {"sid":"SM1"}
          twilio  | 400 | {"code":21606,"message":"not yours"} | {"sid":"SM1"}
          twilio  | 400 | {"code":21612,"message":"unsuitable"} | {"sid":"SM1"}
          vonage  | 200 | {"messages":[{"status":"29"}]} | {"messages":[{"status":"0","message-id":"1"}]}
          jasmin  | 403 | Error "Authorization failed for user [u] (Setting source address not authorized)." | Success "1"
          infobip | 200 | {"messages":[{"status":{"groupId":5,"id":18}}]} | {"messages":[{"status":{"groupId":1}}]}
          """)
  void aDialectsOpenCodeFailsOneMessageOrStopsTheRunAsTheEvidenceSays(
      String dialect, int status, String refusal, String success) throws Exception {
    drainer
        .set("gateway", dialect)
        .set("url", gateway.base())
        .set("from", "Shop")
        .set("username", "AC1")
        .set("password", "s3cret")
        .set("token", "s3cret");
    queue.add("bad", ANN, "from", "Stranger");
    queue.fill(30);
    gateway.answer(request -> Response.of(status, refusal));
    assertThat(drainer.run().problem()).contains("cannot be used");
    assertThat(queue.waiting()).hasSize(31);

    gateway.answer(
        request ->
            request.body().contains("Stranger")
                ? Response.of(status, refusal)
                : Response.of(200, success));
    assertThat(drainer.run().counts()).isEqualTo(new Counts(30, 0, 1, 0, 0, 0, 0, 0, 0));
  }

  @ParameterizedTest
  @CsvSource({"500,4", "429,4", "500,32", "429,32", "403,4"})
  void aRecipientWhoAlwaysFailsHoldsUpNobody(int status, String workers) throws Exception {
    for (int i = 0; i < 30; i++) {
      queue.add("x" + i, "+447700900123");
    }
    List<String> good = queue.fill(50);
    Instant start = drainer.clock.now();
    AtomicReference<Instant> lastGood = new AtomicReference<>();
    gateway.answer(
        request -> {
          if (request.text().startsWith("x")) {
            return Response.of(status, "no");
          }
          lastGood.set(drainer.clock.now());
          return Response.OK;
        });
    Report report = drainer.set("workers", workers).run();
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(good);
    assertThat(lastGood.get()).isBefore(start.plusSeconds(5));
    assertThat(report.problem()).isNull();
    assertThat(status == 403 ? report.counts().failed() : report.counts().deferred()).isEqualTo(30);
  }

  @Test
  void aWatcherFailsWhatOneRecipientRejectsAndGoesOn() throws Exception {
    for (int i = 0; i < 30; i++) {
      queue.add("x" + i, BOB);
    }
    gateway.answer(request -> request.to().equals(BOB) ? Response.of(400, "no") : Response.OK);
    drainer.watch();
    await().until(() -> queue.failed().size() == 30);
    queue.add("next", ANN);
    awaitAccepted(1);
  }

  @Test
  void aWatcherWithAWrongSettingFailsOnlyTheFirstMessagesAndStays() throws Exception {
    queue.fill(70);
    gateway.answer(request -> Response.of(400, "bad template"));
    drainer.watch();
    await().until(() -> gateway.requests().size() > 60);
    assertThat(drainer.stop().report().problem()).isNull();
    assertThat(queue.failed()).hasSize(20);
  }

  @Test
  void aSuspectWithNothingToCompareItToStaysQueuedAndIsNamed() throws Exception {
    queue.add("bad", ANN);
    gateway.answer(
        request -> request.text().equals("bad") ? Response.of(403, "blocked") : Response.OK);
    assertThat(drainer.run().problem()).contains("HTTP 403", "bad.json");
    assertThat(queue.waiting()).containsExactly("bad.json");

    drainer.watch();
    await()
        .until(
            () ->
                drainer.news.stream().filter(line -> line.contains("bad.json")).count() == 2
                    && gateway.requests().size() > 15);
    queue.add("good", ANN);
    await().until(() -> queue.failed().equals(List.of("bad.json")));
    assertThat(gateway.texts()).containsExactly("good");
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 500})
  void aMessageToCompareWithIsFoundFarBackInTheQueue(int status) throws Exception {
    for (int i = 0; i < 600; i++) {
      queue.put("x" + i + ".json", TestQueue.json("+447700900%03d".formatted(i), "bad"));
    }
    queue.add("good", ANN);
    gateway.answer(
        request -> request.text().equals("bad") ? Response.of(status, "no") : Response.OK);
    drainer.set("give-up-after", "5s").run();
    assertThat(gateway.texts()).containsExactly("good");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWrongPasswordEndsARunWithinADozenRequestsAndChargesNobody(boolean alike) throws Exception {
    for (int i = 0; i < 100; i++) {
      queue.put(
          i + ".json",
          alike
              ? TestQueue.json(ANN, "same")
              : TestQueue.json("+447700900%03d".formatted(i), "m" + i));
    }
    gateway.answer(request -> Response.of(401, "who are you"));
    assertThat(drainer.set("workers", "4").run().problem()).contains("who are you");
    assertThat(gateway.requests()).hasSizeLessThanOrEqualTo(12);
    assertThat(
            drainer
                .finder()
                .items(EnumSet.range(MessageState.WAITING, MessageState.SENDING), Filter.ANY, 1000)
                .shown())
        .hasSize(100)
        .allMatch(message -> message.attempts().charged() == 0);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void throughAnyMixOfTroubleEachGoodMessageGoesOnceAndNoneFails(long seed) throws Exception {
    Random random = new Random(seed);
    int[] statuses = {400, 403, 408, 429, 500};
    Map<String, Integer> badRecipients = new HashMap<>();
    Map<String, Integer> badTexts = new HashMap<>();
    IntStream.range(0, random.nextInt(3))
        .forEach(i -> badRecipients.put("+1202555011" + i, statuses[random.nextInt(5)]));
    List<String> good = new ArrayList<>();
    for (int i = 0; i < 80; i++) {
      String to = "+120255501" + (10 + random.nextInt(12));
      queue.add("m" + i, to, "priority", random.nextInt(8) == 0 ? "high" : "normal");
      if (random.nextInt(10) == 0) {
        badTexts.put("m" + i, statuses[random.nextInt(5)]);
      } else if (!badRecipients.containsKey(to)) {
        good.add("m" + i);
      }
    }
    Map<Integer, Integer> outages = new HashMap<>();
    for (int outage = random.nextInt(4); outage > 0; outage--) {
      int status = new int[] {401, 402, 501, 502, 503}[random.nextInt(5)];
      int first = random.nextInt(100);
      IntStream.range(first, first + 1 + random.nextInt(25))
          .forEach(request -> outages.put(request, status));
    }
    AtomicInteger requests = new AtomicInteger();
    gateway.answer(
        request ->
            Response.of(
                outages.getOrDefault(
                    requests.getAndIncrement(),
                    badTexts.getOrDefault(
                        request.text(), badRecipients.getOrDefault(request.to(), 200))),
                "so it is"));
    drainer.set("workers", String.valueOf(1 + random.nextInt(8))).set("retry-for", "100d");
    for (int run = 0; run < 30 && !gateway.texts().containsAll(good); run++) {
      drainer.run();
      drainer.clock.advance("2h");
    }

    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(good);
    assertThat(queue.recorded("failed")).doesNotContainAnyElementsOf(good);
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("mixes", 12));
  }
}
