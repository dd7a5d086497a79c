package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

class PushBackTest extends Scene {
  @Test
  void throttlingSpendsNoAttempt() throws Exception {
    queue.add("a", ANN);
    gateway.answer(
        request ->
            gateway.requests().size() <= 4
                ? Response.of(429, "").with("Retry-After", "9999")
                : Response.OK);
    assertThat(drainer.set("retry-after-max", "50ms").run().counts())
        .isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void aLimitThatOneRunHasFoundIsKeptByTheNext() throws Exception {
    Deque<Long> admitted = new ArrayDeque<>();
    gateway.answer(
        request -> {
          long now = drainer.clock.nanos();
          admitted.removeIf(time -> now - time >= 1_000_000_000);
          return admitted.size() < 10 && admitted.add(now)
              ? Response.OK
              : Response.of(429, "").with("Retry-After", "1");
        });
    queue.fill(150);
    drainer.run();
    int learning = queue.history("throttled").size();
    drainer.clock.advance("1m");
    queue.fill(60);
    assertThat(drainer.run().counts().sent()).isEqualTo(60);
    assertThat(queue.history("throttled")).isNotEmpty().hasSize(learning);
  }

  @Test
  void aMessageThatAloneIsThrottledIsDeferred() throws Exception {
    queue.fill(60);
    gateway.answer(
        request ->
            request.text().equals("m1")
                ? Response.of(429, "this number is over its limit")
                : Response.okAfter(10));
    Report report = drainer.set("workers", "2").run();
    assertThat(report.counts()).isEqualTo(new Counts(59, 1, 0, 0, 0, 0, 0, 0, 0));
    assertThat(report.details().get(0).reason()).startsWith("throttled while others pass");
  }

  @Test
  void anOutageGetsAFewProbesAndFailsNoMessage() throws Exception {
    queue.fill(500);
    gateway.answer(request -> Response.of(502, "bad gateway"));
    Report report = drainer.set("workers", "4").set("give-up-after", "1s").run();
    assertThat(report.problem()).contains("took nothing for");
    assertThat(gateway.requests()).hasSizeLessThan(40);
    assertThat(queue.waiting()).hasSize(500);
  }

  @Test
  void aFewMessagesThatAlwaysGet500AreNoOutage() throws Exception {
    queue.fill(50);
    gateway.answer(
        request -> request.text().matches("m[1-5]") ? Response.of(500, "oops") : Response.OK);
    Report report = drainer.set("give-up-after", "100ms").run();
    assertThat(report.problem()).isNull();
    assertThat(report.counts()).extracting(Counts::sent, Counts::deferred).containsExactly(45L, 5L);
  }

  @Test
  void likeRejectionsStopARunOnlyIfNoOtherMessagePasses() throws Exception {
    queue.fill(25);
    gateway.answer(
        request ->
            Integer.parseInt(request.text().substring(1)) <= 30
                ? Response.of(400, "bad template, request " + UUID.randomUUID())
                : Response.OK);
    assertThat(drainer.run().problem()).contains("20 messages in a row were rejected alike");
    assertThat(queue.failed()).hasSize(20);
    queue.fill(40);
    assertThat(drainer.run().counts())
        .extracting(Counts::sent, Counts::failed)
        .containsExactly(10L, 30L);
  }

  @Test
  void rejectionsOfTheRecipientNeverStopARun() throws Exception {
    queue.fill(40);
    gateway.answer(request -> Response.of(400, "invalid destination number"));
    assertThat(drainer.run().problem()).isNull();
    assertThat(queue.failed()).hasSize(40);
  }
}
