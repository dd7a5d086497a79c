package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.app.RecipientService;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Recipient;
import org.textspool.settings.SettingsException;
import org.textspool.settings.Sources;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

class AutoAnswersTest extends ReplyScene {
  @AutoClose private final FakeGateway spare = new FakeGateway();

  @BeforeEach
  void setAnswers() {
    drainer.set("gateway.main.url", gateway.url()).set("gateway.main.from", "Clinic");
    drainer.set("answer.stop", "Bye {x}").set("answer.start", "Welcome");
    drainer.set("answer.help", "Call us").set("answer.sí", "Gracias");
  }

  @Test
  void anAnswerLeavesTheWayThatTheReplyCameForItsTeam() throws Exception {
    queue.add("reminder", ANN, "ref", "1041", "team", "clinic");
    drainer.run();
    drainer.clock.advance("1m");

    receive(text(ANN, "Help, please!"));
    drainer.run();
    drainer.clock.advance("1m");
    receive(text(ANN, "C"));

    assertThat(gateway.texts()).containsExactly("reminder", "Call us");
    assertThat(gateway.requests().get(1).fields())
        .containsEntry("from", OURS)
        .containsEntry("to", ANN);
    assertThat(Stream.of("gateway", "team").map(queue.history("sent").get(1)::getString))
        .containsExactly("main", "clinic");
    assertThat(collect())
        .extracting(reply -> reply.inReplyTo().ref())
        .containsExactly("1041", "1041");
  }

  @Test
  void eachNumberGetsOneAnswerADayForEachKeyword() throws Exception {
    receive(text(ANN, "HELP"), text(ANN, "help?"), text(ANN, "SI"), text(BOB, "HELP"));
    receive(text("+5491155550101", "HELP"), text("+541155550101", "HELP"));
    drainer.clock.advance("23h");
    drainer.run();
    receive(text(ANN, "HELP"));
    assertThat(queue.waiting()).isEmpty();
    drainer.clock.advance("1h");
    receive(text(ANN, "HELP"));
    drainer.run();

    assertThat(gateway.requests())
        .extracting(seen -> seen.to() + " " + seen.text())
        .containsExactlyInAnyOrder(
            ANN + " Call us",
            ANN + " Gracias",
            BOB + " Call us",
            "+5491155550101 Call us",
            ANN + " Call us");
  }

  @Test
  void noneGoesToANameAShortCodeOrForAnythingButTheKeyword() throws Exception {
    receive(
        text("ACME", "HELP"),
        text("12345", "HELP"),
        text("12345", "STOP"),
        text("5550101", "HELP"));
    receive(text(ANN, "I need no help"), text(ANN, "Stop by at 3"), text(ANN, "START?"));
    receive(text(BOB, "HELP").asPart("1", 1, 2));
    drainer.clock.advance("1h");
    upkeep();
    drainer.set("stop-words", "off").set("answer.help", "");
    receive(text(ANN, "STOP"), text(ANN, "HELP"));

    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void onlyTheConfirmationPassesTheListAlsoThroughARetryAndInOrder() throws Exception {
    drainer.set("ordered", "true");
    queue.add("reminder", ANN, "sendAt", "2099-01-01T00:00:00Z");
    queue.add("offer", ANN);
    AtomicInteger calls = new AtomicInteger();
    gateway.answer(
        request ->
            calls.getAndIncrement() == 0
                ? FakeGateway.Response.of(500, "oops")
                : FakeGateway.Response.OK);

    receive(text(ANN, "Take me off your list"), text(ANN, "UNSUBSCRIBE"), text(ANN, "HELP"));
    drainer
        .watch()
        .advanceUntil("10s", () -> queue.history("sent").size() == 1 && queue.failed().size() == 2);
    drainer.stop();
    receive(text(ANN, "UNSTOP"));
    drainer.unset("watch").run();

    assertThat(gateway.requests())
        .map(FakeGateway.Seen::text)
        .containsExactly("Bye {x}", "Bye {x}", "Welcome");
    assertThat(queue.failed()).containsExactly("offer.json", "reminder.json");
  }

  @Test
  void answersAndTheConfirmationTakeTheFallbackWhileTheirGatewayIsDown() throws Exception {
    drainer.set("gateway.spare.url", spare.url()).set("gateway.main.fallback", "spare");
    gateway.answer(request -> FakeGateway.Response.of(401, "no credit"));
    queue.add("offer", ANN, "gateway", "main");
    receive(text(ANN, "STOP"), text(BOB, "HELP"));

    drainer.run();

    assertThat(spare.requests())
        .extracting(seen -> seen.fields().get("from") + seen.to() + seen.text())
        .containsExactlyInAnyOrder(OURS + ANN + "Bye {x}", OURS + BOB + "Call us");
    assertThat(queue.failed()).containsExactly("offer.json");
  }

  @ParameterizedTest
  @CsvSource({"resend, 2, 0", "reroute, 1, 1", "hold, 1, 0"})
  @Tag("slow")
  void aConfirmationThatAKillLeftInDoubtStaysOneMessage(String policy, int atMain, int atSpare)
      throws Exception {
    IncomingMessage stop = text(ANN, "STOP");
    receive(stop);
    gateway.holdAfter(0);
    cli.set("TEXTSPOOL_GATEWAY_MAIN_URL", gateway.url())
        .set("TEXTSPOOL_GATEWAY_SPARE_URL", spare.url());
    Cli.Child doomed = start("--in-doubt", policy);
    await().until(gateway::isHolding);
    doomed.kill();
    gateway.release();

    receive(stop, text(ANN, "STOP"));
    drainer.set("gateway.spare.url", spare.url()).set("gateway.main.fallback", "spare");
    drainer.clock.set(Instant.now().plusSeconds(600));
    drainer.set("in-doubt", policy).run();

    assertThat(gateway.requests()).hasSize(atMain);
    assertThat(spare.requests()).hasSize(atSpare);
    assertThat(
            Stream.concat(gateway.requests().stream(), spare.requests().stream())
                .map(seen -> seen.header("Idempotency-Key"))
                .distinct())
        .hasSize(1);
    assertThat(queue.held()).hasSize(2 - atMain - atSpare);
    assertThat(queue.failed()).isEmpty();
  }

  @Test
  void noProducerCanEditCopyOrRepeatAConfirmation() throws Exception {
    receive(text(ANN, "STOP"));
    String anns = queue.waiting().get(0);
    String content = Files.readString(queue.root().resolve(anns));
    queue.put("copy.json", content);
    drainer.run();
    queue.put(anns, content);
    receive(text(BOB, "STOP"));
    String bobs =
        queue.waiting().stream().filter(name -> !name.equals(anns)).findAny().orElseThrow();
    queue.put(bobs, TestQueue.json(BOB, "One last offer"));
    drainer.run();

    assertThat(gateway.texts()).containsExactly("Bye {x}");
    assertThat(queue.failed()).containsExactlyInAnyOrder("copy.json", anns, bobs);
  }

  @Test
  void aKeywordThatTookNoEffectIsNotConfirmed() throws Exception {
    Instant now = drainer.clock.instant();
    drainer.unset("answer.start");
    receive(IncomingMessage.of("2", ANN, OURS, "START", now));
    receive(IncomingMessage.of("1", ANN, OURS, "STOP", now.minusSeconds(60)));
    drainer.set("answer.start", "Welcome").service().optOuts().add(BOB, "complaint", "eve");
    receive(text(BOB, "START"));

    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void erasingAPersonTakesTheirOwedAnswerAndLeavesTheirStopInForce() throws Exception {
    queue.add("reminder", ANN, "ref", "booking-1041");
    drainer.run();
    receive(text(ANN, "Hello"));
    upkeep();
    assertThat(isCutOff(text(ANN, "STOP"), 1)).isTrue();

    new RecipientService(drainer.wiring()).erase(new Recipient(ANN), "eve");
    upkeep();

    assertThat(queue.waiting()).isEmpty();
    assertThat(collect()).isEmpty();
    assertThat(queue.query("SELECT ref FROM sent_to", row -> row.text("ref"))).isEmpty();
    queue.add("offer", ANN);
    drainer.run();
    assertThat(queue.failed()).containsExactly("offer.json");
  }

  @Test
  void aCallThatIsCutOffAtAnyStepIsAnsweredOnce() throws Exception {
    int rounds = 0;
    for (boolean cut = true; cut; rounds++) {
      IncomingMessage stop = text("+1202555%04d".formatted(110 + rounds), "STOP");
      cut = isCutOff(stop, rounds);
      drainer.run();
      receive(stop);
      upkeep();
      drainer.run();

      assertThat(gateway.texts()).hasSize(rounds + 1);
    }
    assertThat(rounds).isGreaterThan(12);
    assertThat(queue.failed()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "answer.cancel, Cancelled, CANCEL counts as STOP: set answer.stop",
    "answer.si, Ok, another answer has the same word",
    "answer.c, ' ', the text is empty",
    "answer.a.b, Ok, is no setting",
    "reply-window, soon, reply-window cannot be"
  })
  void aWrongSettingIsToldAtTheStart(String name, String value, String problem) {
    drainer.set(name, value);

    assertThatThrownBy(
            () -> {
              Sources.keyOf(name, name);
              drainer.wiring().check();
            })
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(problem);
  }
}
