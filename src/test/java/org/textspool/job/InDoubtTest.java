package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

class InDoubtTest extends Scene {
  @ParameterizedTest
  @CsvSource({"POST,cut", "POST,hang", "GET,cut", "GET,hang"})
  void underHoldAnUnansweredRequestIsMadeOnce(String method, String fault) throws Exception {
    queue.add("warms the connection", ANN);
    queue.add("a", ANN);
    gateway.answer(
        request ->
            !request.text().equals("a")
                ? Response.OK
                : fault.equals("cut") ? Response.CUT : Response.okAfter(60_000));
    Report report =
        drainer
            .set("url", method.equals("GET") ? gateway.template() : gateway.url())
            .set("in-doubt", "hold")
            .set("timeout", fault.equals("cut") ? "1m" : "4s")
            .run();
    assertThat(report.counts()).isEqualTo(new Counts(1, 0, 0, 1, 1, 0, 0, 0, 0));
    assertThat(gateway.requests()).hasSize(2);
    assertThat(queue.reasonOf("held/a.json")).contains("may have been sent");
  }

  @Test
  void underResendItGoesThreeTimesUnderOneKeyAndIsThenHeld() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.CUT);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(0, 0, 0, 1, 3, 0, 0, 0, 0));
    assertThat(keys()).hasSize(1);
  }

  @Test
  void aRefusedConnectionIsNotInDoubtAndChargesNothing() throws Exception {
    queue.fill(20);
    Report report =
        drainer
            .set("url", "http://127.0.0.1:" + Programs.freePort())
            .set("in-doubt", "hold")
            .set("give-up-after", "300ms")
            .run();
    assertThat(report.problem()).contains("cannot connect");
    assertThat(report.counts())
        .extracting(Counts::inDoubt, Counts::failed, Counts::held)
        .containsOnly(0L);
    assertThat(drainer.set("url", gateway.url()).run().counts().sent()).isEqualTo(20);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 50})
  void aReplyWithoutEndIsCutOffAndItsStatusCounts(int pauseMillis) throws Exception {
    queue.add("a", ANN);
    gateway.answer(
        request ->
            Response.endless(
                "x".repeat(pauseMillis == 0 ? 4096 : 1), Duration.ofMillis(pauseMillis)));
    assertThat(drainer.set("timeout", pauseMillis == 0 ? "1h" : "4s").run().counts().sent())
        .isEqualTo(1);
    assertThat(gateway.requests()).hasSize(1);
  }

  @Test
  void theIdLastsOverRunsAndANewMessageWithTheSameNameAndContentHasAnother() throws Exception {
    Path file = queue.add("a", ANN);
    FileTime written = Files.getLastModifiedTime(file);
    gateway.answer(request -> Response.of(408, "later"));
    drainer.run();
    gateway.answer(request -> Response.OK);
    drainer.clock.advance("1m");
    drainer.run();
    assertThat(keys()).hasSize(1);
    Files.setLastModifiedTime(queue.add("a", ANN), written);
    drainer.run();
    assertThat(keys()).hasSize(2);
  }

  private Set<String> keys() {
    return gateway.requests().stream()
        .map(request -> request.header("Idempotency-Key"))
        .collect(Collectors.toSet());
  }
}
