package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Reply;
import org.textspool.store.Database;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;

class StopTest extends ReplyScene {
  @Test
  void theWordsAreSettingsAndAreCheckedAtTheStart() throws Exception {
    drainer.set("stop-words", "baja, Стоп");
    receive(text(ANN, "стоп!"), text(BOB, "STOP now"));
    assertThat(optedOut()).containsExactly(ANN);
    drainer.set("start-words", "BAJA");
    assertThatThrownBy(drainer::run).hasMessageContaining("start-words");
  }

  @ParameterizedTest
  @CsvSource({
    "GB, 12025550101, true, +12025550101",
    ", 447700900123, true, +447700900123",
    "US, (202) 555-0101, false, +12025550101",
    "international, 447700900123, false, +447700900123",
    ", 447700900123, false, +447700900123",
    "US, 447700900123, false, +447700900123",
    ", 2025550101, false,",
    "international, 2025550101, false,",
    "GB, 2025550101, false,",
    "US, s12345, false,",
    "US, ACME2025550101, false,",
    "US, 491234, true,",
    "GB, 07700900123, true,"
  })
  void onlyASenderThatIsOneNumberForCertainIsOptedOut(
      String region, String from, boolean international, String expected) throws Exception {
    drainer.set("region", region == null ? "" : region);
    receive(international ? text(from, "STOP").fromInternational() : text(from, "STOP"));

    assertThat(optedOut()).isEqualTo(Stream.ofNullable(expected).toList());
    assertThat(collect())
        .extracting(Reply::from)
        .containsExactly(expected == null ? from : expected);
    assertThat(warnings).hasSize(expected == null ? 1 : 0);
  }

  @Test
  void aMiddlePartOrBinaryDataIsNoKeywordButAFirstPartActsAtOnce() throws Exception {
    receive(
        text(ANN, "stop is by the park").asPart("1", 2, 2),
        text(ANN, "STOP").asBinary(),
        text(BOB, "STOP sending").asPart("1", 1, 2));
    assertThat(optedOut()).containsExactly(BOB);
    drainer.clock.advance("1h");
    upkeep();
    assertThat(optedOut()).containsExactly(BOB);
    assertThat(events("opted-out")).hasSize(1);
  }

  @Test
  void startLiftsAStopButNotAnOperatorsEntry() throws Exception {
    IncomingMessage stop = text(ANN, "STOP");
    receive(stop, text(BOB, "STOP"));
    drainer.service().optOuts().add(BOB, "complaint", "eve");
    receive(text(BOB, "STOP"), text(ANN, "unstop"), text(BOB, "START"), stop);

    assertThat(optedOut()).containsExactly(BOB);
    assertThat(events("opted-out")).hasSize(2);
    assertThat(events("opted-in")).map(event -> event.getString("number")).containsExactly(ANN);
  }

  @Test
  void theLastKeywordSentDecidesInWhateverOrderTheyArrive() throws Exception {
    Random random = new Random(7);
    for (int round = 0; round < 12; round++) {
      String from = "+1202555%04d".formatted(110 + round);
      List<IncomingMessage> sent = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        Instant time = drainer.clock.instant().minusSeconds(60 - i);
        sent.add(
            IncomingMessage.of("c" + i, from, OURS, random.nextBoolean() ? "STOP" : "START", time));
      }
      boolean stopped = sent.get(3).text().equals("STOP");
      Collections.shuffle(sent, random);
      receive(sent.toArray(IncomingMessage[]::new));
      assertThat(optedOut().contains(from)).as(sent.toString()).isEqualTo(stopped);
    }
  }

  @Test
  void aStartFromAClockThatIsAheadDoesNotOutrankALaterStop() throws Exception {
    Instant tomorrow = drainer.clock.instant().plusSeconds(86_400);
    receive(IncomingMessage.of("1", ANN, OURS, "START", tomorrow), text(ANN, "STOP"));
    assertThat(optedOut()).containsExactly(ANN);
  }

  @Test
  void aStopThatIsStoredLateCountsFromItsCall() throws Exception {
    Instant calledAt = drainer.clock.instant();
    drainer.clock.advance("1m");
    receive(text(ANN, "START"));
    service(database()).store("main", List.of(text(ANN, "STOP"), text(BOB, "STOP")), calledAt);

    assertThat(optedOut()).containsExactly(BOB);
  }

  @Test
  void aStopAndItsReplyAndTheirEventsAreStoredTogetherOrNotAtAll() throws Exception {
    database()
        .change(
            Database.Durability.LAZY,
            tx ->
                tx.update(
                    "CREATE TRIGGER refuse BEFORE INSERT ON outbox WHEN new.data LIKE"
                        + " '%\"received\"%' BEGIN SELECT RAISE(ABORT, 'refused'); END"));
    IncomingMessage stop = text(ANN, "STOP");
    assertThatThrownBy(() -> receive(stop)).hasMessageContaining("refused");
    assertThat(List.of(optedOut(), history(), events("opted-out"), collect()))
        .allMatch(List::isEmpty);

    database().change(Database.Durability.LAZY, tx -> tx.update("DROP TRIGGER refuse"));
    receive(stop);
    assertThat(List.of(optedOut(), history(), events("opted-out"), collect()))
        .extracting(List::size)
        .containsOnly(1);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aListThatIsEmptiedOrDeletedIsNotTakenForAnEmptyOne(boolean emptied) throws Exception {
    receive(text(ANN, "STOP"));
    drainer.wiring().stores().close();
    Path file = drainer.wiring().layout().database();
    Files.delete(file);
    if (emptied) {
      Files.createFile(file);
    }
    queue.add("unwanted", ANN);

    for (Cli.Result refused :
        List.of(
            cli.run("opt-out", on("list"), "--all"), cli.run("opt-out", on("add"), BOB), run())) {
      assertThat(refused.exit()).isNotZero();
      assertThat(refused.out() + refused.err()).contains("restore");
    }
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  void aStopDuringARunBlocksWhatIsAlreadyInLineAlsoWhenOrdered() throws Exception {
    queue.add("first", ANN);
    queue.add("second", ANN);
    queue.add("other", BOB);
    gateway.answer(
        request -> {
          receive(IncomingMessage.of("1", ANN, OURS, "STOP", null));
          return FakeGateway.Response.OK;
        });
    drainer.set("ordered", "true").run();

    assertThat(gateway.texts()).containsExactly("first", "other");
    assertThat(queue.reasonOf("failed/second.json")).contains("opt-out");
  }

  @Test
  void aStopBlocksAQuickRetryAndTheDryRunKnowsIt() throws Exception {
    queue.add("retried", ANN);
    gateway.answer(
        request -> {
          receive(text(ANN, "STOP"));
          return FakeGateway.Response.of(503, "busy");
        });
    drainer.run();
    assertThat(gateway.requests()).hasSize(1);
    assertThat(queue.failed()).containsExactly("retried.json");

    queue.add("next", ANN);
    assertThat(drainer.service().dryRun().unsendable()).isEqualTo(1);
    receive(text(ANN, "START"));
    assertThat(drainer.service().dryRun().messages()).isEqualTo(1);
  }

  @Test
  void aGatewaysRejectionOptsOutAlsoWithoutACallbackSecret() throws Exception {
    gateway.answer(
        request ->
            FakeGateway.Response.of(
                400, "{\"code\":21610,\"message\":\"unsubscribed\",\"status\":400}"));
    drainer.set("gateway", "twilio").set("url", gateway.base()).set("from", OURS);
    drainer.set("username", "AC" + "0".repeat(32)).set("password", "test-password");
    queue.add("a", ANN);
    drainer.run();
    queue.add("b", ANN);
    drainer.run();

    assertThat(gateway.requests()).hasSize(1);
    assertThat(events("opted-out"))
        .map(event -> event.getString("source"))
        .containsExactly("gateway");
    receive(text(ANN, "START"));
    assertThat(optedOut()).isEmpty();
  }
}
