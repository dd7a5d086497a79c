package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.CallbackFactory;
import org.textspool.inbound.Callback;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.Receipt;
import org.textspool.message.ReceiptTerms;
import org.textspool.store.Attempt;
import org.textspool.testing.Crashes;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class DoubtWaitTest extends Scene {
  @BeforeEach
  void loseEveryReply() {
    drainer.set("doubt-wait", "2m");
    gateway.answer(request -> Response.CUT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"resend", "hold"})
  void aReceiptBetweenTwoRunsMakesItASentMessageLikeAnyOther(String policy) throws Exception {
    queue.add("a", ANN, "dedupKey", "order-1", "ref", "r1");
    drainer.set("in-doubt", policy).set("keep-sent", "1d");
    assertThat(drainer.run().counts()).isEqualTo(new Counts(0, 1, 0, 0, 1, 0, 0, 0, 0));
    drainer.clock.advance("119s");
    assertThat(drainer.run().counts().notDue()).isEqualTo(1);

    receive(taken(id()));
    queue.put("copy.json", TestQueue.json(ANN, "a", "dedupKey", "order-1"));
    drainer.clock.advance("1h");
    Counts counts = drainer.run().counts();

    assertThat(counts).extracting(Counts::sent, Counts::duplicate).containsOnly(1L);
    assertThat(gateway.requests()).hasSize(1);
    assertThat(queue.waiting()).isEmpty();
    assertThat(queue.root().resolve("sent/a.json")).exists();
    assertThat(queue.history("sent").get(0).toString()).contains(id(), ANN, "r1", "confirmed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"90d", "off"})
  void aReceiptThatComesBeforeTheReplyIsLostSettlesItInTheSameRun(String history) throws Exception {
    queue.add("a", ANN);
    gateway.answer(
        request -> {
          receive(taken(id()));
          return Response.CUT;
        });
    assertThat(drainer.set("history", history).run().counts())
        .isEqualTo(new Counts(1, 0, 0, 0, 1, 0, 0, 0, 0));
    assertThat(queue.waiting()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 500, 503})
  void aReceiptDuringAnAttemptThatIsThenTurnedDownDoesNotStrandTheMessage(int status)
      throws Exception {
    queue.add("a", ANN);
    gateway.answer(
        request -> {
          receive(taken(id()));
          return gateway.requests().size() == 1 ? Response.of(status, "") : Response.OK;
        });
    drainer.watch().advanceUntil("1s", () -> !queue.history("sent").isEmpty());
    assertThat(drainer.stop().report().counts().sent()).isEqualTo(1);
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void onlyEvidenceWithOurIdCountsAndAResendAfterSilenceIsAnnounced() throws Exception {
    queue.add("a", ANN);
    drainer.run();
    receive(taken(UUID.randomUUID().toString()));
    receive(taken("../" + id()));
    receive(Receipt.of("", "g1", Receipt.State.DELIVERED, ""));
    receive(taken(id()).provingNothing());
    gateway.answer(request -> Response.OK);
    drainer.clock.advance("2m");

    Report report = drainer.run();

    assertThat(gateway.texts()).containsExactly("a", "a");
    assertThat(report.notices()).anyMatch(notice -> notice.contains("may arrive twice"));
    assertThat(drainer.news).anyMatch(news -> news.contains("a.json") && news.contains("twice"));
  }

  @Test
  void theAttemptsOwnPolicyHoldsItAfterTheWaitAndLateEvidenceStillSettlesIt() throws Exception {
    queue.add("a", ANN);
    drainer.set("in-doubt", "hold").run();
    assertThat(queue.held()).isEmpty();
    drainer.unset("in-doubt").unset("doubt-wait").clock.advance("2m");
    assertThat(drainer.run().counts()).isEqualTo(new Counts(0, 0, 0, 1, 0, 0, 0, 0, 0));
    assertThat(queue.reasonOf("held/a.json")).contains("may have been sent");

    drainer.clock.advance("1d");
    receive(taken(id()));

    assertThat(drainer.run().counts().sent()).isEqualTo(1);
    assertThat(queue.root().resolve("held")).isEmptyDirectory();
    assertThat(queue.recorded("sent")).containsExactly("a");
    assertThat(gateway.requests()).hasSize(1);
  }

  @Test
  void aLimitThatKeepsItBackDoesNotUndoTheHold() throws Exception {
    queue.add("a", ANN);
    drainer.set("in-doubt", "hold").set("recipient-rate", "1/h").run();
    for (String step : List.of("3m", "2h")) {
      drainer.clock.advance(step);
      drainer.run();
    }
    assertThat(queue.held()).containsExactly("a.json");
    assertThat(gateway.requests()).hasSize(1);
  }

  @Test
  void evidenceSettlesOneThatExpiredWhileItWaited() throws Exception {
    queue.add("a", ANN);
    drainer.set("lifetime", "10m").run();
    drainer.clock.advance("10m");
    assertThat(drainer.run().counts().failed()).isEqualTo(1);
    receive(taken(id()));
    assertThat(drainer.run().counts().sent()).isEqualTo(1);
    assertThat(queue.failed()).isEmpty();
  }

  @Test
  void aHeldFileThatWasCorrectedIsNotTheMessageThatWent() throws Exception {
    queue.add("a", ANN);
    drainer.set("in-doubt", "hold").run();
    drainer.clock.advance("2m");
    drainer.run();
    Files.writeString(queue.root().resolve("held/a.json"), TestQueue.json(ANN, "corrected"));
    receive(taken(id()));
    assertThat(drainer.run().counts().sent()).isZero();
    assertThat(queue.held()).containsExactly("a.json");
  }

  @Test
  void threeUnansweredAttemptsAreHeldAfterTheThirdWait() throws Exception {
    queue.add("a", ANN);
    for (int run = 0; run < 4; run++) {
      assertThat(queue.held()).isEmpty();
      drainer.run();
      drainer.clock.advance("2m");
    }
    assertThat(queue.held()).containsExactly("a.json");
    assertThat(gateway.requests()).hasSize(3);
  }

  @Test
  void rerouteDoesNotWait() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> gateway.requests().size() == 1 ? Response.CUT : Response.OK);
    assertThat(drainer.set("in-doubt", "reroute").run().counts().sent()).isEqualTo(1);
    assertThat(gateway.requests()).hasSize(2);
  }

  @Test
  void runWaitStaysForTheReceiptAndUnderOrderedSoDoesTheRecipientsNextMessage() throws Exception {
    queue.add("a", ANN);
    queue.add("b", ANN);
    gateway.answer(request -> request.text().equals("a") ? Response.CUT : Response.OK);
    drainer.set("ordered", "true").set("wait", "true").set("doubt-wait", "1d").start();
    await().until(() -> !queue.history("deferred").isEmpty());
    assertThat(gateway.texts()).containsExactly("a");

    receive(taken(id()));

    assertThat(drainer.finish().report().counts()).isEqualTo(new Counts(2, 0, 0, 0, 1, 0, 0, 0, 0));
    assertThat(gateway.texts()).containsExactly("a", "b");
    assertThat(queue.recorded("sent")).containsExactly("a", "b");
  }

  @Test
  void killsBeforeTheRequestLeavesDoNotGetAMessageHeld() throws Exception {
    queue.add("a", ANN);
    for (int kill = 0; kill < 5; kill++) {
      dieAfterJournalling();
      assertThat(drainer.run().counts().inDoubt()).isEqualTo(1);
      drainer.clock.advance("2m");
    }
    gateway.answer(request -> Response.OK);
    assertThat(drainer.run().counts().sent()).isEqualTo(1);
    assertThat(gateway.requests()).hasSize(1);
  }

  private void dieAfterJournalling() throws IOException {
    Crashes.inFlight(
        drainer.wiring(),
        "a.json",
        Attempt.leaving(drainer.clock.instant(), 1, "default", InDoubtPolicy.RESEND)
            .under(new ReceiptTerms(true, Duration.ofMinutes(2))));
  }

  private String id() {
    return gateway.requests().get(0).header("Idempotency-Key").replace("\"", "");
  }

  private static Receipt taken(String id) {
    return Receipt.of(id, "", Receipt.State.PASSING, "");
  }

  private void receive(Receipt receipt) throws IOException {
    CallbackFactory.store(drainer.wiring())
        .store(Callback.ofReceipts("default", drainer.clock.instant(), List.of(receipt)));
  }
}
