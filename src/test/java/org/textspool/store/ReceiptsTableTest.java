package org.textspool.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.message.Receipt.State.DELIVERED;
import static org.textspool.message.Receipt.State.PASSING;
import static org.textspool.message.Receipt.State.UNDELIVERED;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.message.FileName;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.message.TextFit;
import org.textspool.util.JsonText;

class ReceiptsTableTest extends ReceiptScene {

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void inAnyOrderAndWithRepeatsEachMessageGetsOneEventAfterItsSentEvent(int seed) throws Exception {
    Random random = new Random(seed);
    Map<String, Event> expected = new HashMap<>();
    List<Database.Change> steps = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      String id = "m" + i;
      int parts = 1 + random.nextInt(3);
      Receipt.State last = Receipt.State.values()[random.nextInt(3)];
      steps.addAll(Collections.nCopies(1 + random.nextInt(2), sending(id, 1, parts, HISTORY)));
      for (int part = 1; part <= parts; part++) {
        for (Receipt.State each : List.of(PASSING, part == parts ? last : DELIVERED)) {
          Receipt receipt =
              Receipt.of(i % 3 == 0 ? "" : id, "g" + id, each, "").forPart("p" + part, 0);
          steps.addAll(Collections.nCopies(1 + random.nextInt(2), receiving(receipt, HISTORY)));
        }
      }
      if (last != PASSING) {
        expected.put(id, last == DELIVERED ? Event.DELIVERED : Event.UNDELIVERED);
      }
    }
    Collections.shuffle(steps, random);
    for (Database.Change step : steps) {
      change(step);
    }

    Map<String, Event> told = new HashMap<>();
    Set<String> sent = new HashSet<>();
    for (MessageEvent event : events()) {
      if (event.kind() == Event.SENT) {
        sent.add(event.id());
      } else {
        assertThat(sent).contains(event.id());
        assertThat(told.put(event.id(), event.kind())).as(event.id()).isNull();
      }
    }
    assertThat(told).isEqualTo(expected);
    assertThat(number("SELECT sum(total) FROM counter WHERE kind <> 'sent'"))
        .isEqualTo(expected.size());
  }

  @Test
  void theEventHasTheMessagesMembersAndTheNetworksReason() throws Exception {
    send("m1", 1, 1);
    receive(Receipt.of("m1", "", UNDELIVERED, "abwesend – 27").asUnsubscribed());

    assertThat(JsonText.line(events().get(1)::writeTo))
        .isEqualTo(
            """
            {"time":"2027-01-15T23:59:59Z","event":"undelivered","id":"m1","file":"m1.json",\
            "gateway":"main","gatewayId":"gm1","unsubscribed":true,"from":"ACME",\
            "to":"+12025550101","ref":"№ m1","segments":1,"encoding":"gsm-7",\
            "reason":"abwesend – 27"}\
            """);
  }

  @Test
  void aPhoneMayReportAFailureAfterDeliveryButNothingReplacesAFailure() throws Exception {
    send("m1", 1, 1);
    for (Receipt.State each :
        List.of(DELIVERED, PASSING, DELIVERED, UNDELIVERED, DELIVERED, UNDELIVERED)) {
      receive(Receipt.of("m1", "", each, "").forPart("e1", 0));
    }
    assertThat(told()).containsExactly("m1 delivered", "m1 undelivered");
  }

  @Test
  void aFailureReplacesDeliveryOnlyWithinADayAndForSeveralParts() throws Exception {
    for (String id : List.of("short", "soon", "late")) {
      send(id, 1, id.equals("short") ? 1 : 2);
      receive(Receipt.of(id, "", DELIVERED, ""));
    }
    receive(Receipt.of("short", "", UNDELIVERED, ""));
    receive(Receipt.of("soon", "", UNDELIVERED, ""));
    clock.advance("25h");
    receive(Receipt.of("late", "", UNDELIVERED, ""));
    assertThat(told())
        .containsExactly("short delivered", "soon delivered", "late delivered", "soon undelivered");
  }

  @Test
  void theGatewaysCountOfPartsGoesBeforeOurs() throws Exception {
    send("m1", 1, 1);
    receive(Receipt.of("m1", "", PASSING, "").forPart("a", 2));
    receive(Receipt.of("m1", "", DELIVERED, "").forPart("a", 0));
    assertThat(told()).isEmpty();
    receive(Receipt.of("m1", "", DELIVERED, "").forPart("b", 0));
    assertThat(told()).containsExactly("m1 delivered");
  }

  @Test
  void theRecordOfARefusedAttemptIsNotTakenForTheNextOnesFailure() throws Exception {
    receive(Receipt.of("first", "", UNDELIVERED, "").provingNothing());
    receive(Receipt.of("second", "", UNDELIVERED, "").provingNothing());
    send("first", 1, 1);
    send("second", 2, 1);
    assertThat(told()).containsExactly("first undelivered");
  }

  @Test
  void anotherGatewaysIdOfTheSameSpellingIsNoMatch() throws Exception {
    List<Receipt> foreign = List.of(Receipt.of("", "gm1", DELIVERED, ""));
    Receipts.store(store.database(), HISTORY, "other", foreign, clock.instant());
    send("m1", 1, 1);
    Receipts.store(store.database(), HISTORY, "other", foreign, clock.instant());
    assertThat(told()).isEmpty();
  }

  @Test
  void withTheHistoryOffDeliveryIsCountedAndTheRecipientThenForgotten() throws Exception {
    HistoryPolicy off = new HistoryPolicy(Duration.ZERO, false);
    change(sending("m1", 1, 1, off));
    change(receiving(Receipt.of("m1", "", DELIVERED, ""), off));

    assertThat(number("SELECT total FROM counter WHERE kind = 'delivered'")).isOne();
    assertThat(number("SELECT count(recipient) + count(ref) FROM delivery")).isZero();
    assertThat(events()).isEmpty();
  }

  @Test
  void aReceiptIsWaitedForFiveDaysAndKeptForSeven() throws Exception {
    send("m1", 1, 1);
    clock.advance("121h");
    receive(Receipt.of("m1", "", DELIVERED, ""));
    assertThat(told()).isEmpty();

    change(tx -> new Receipts(tx, HISTORY).prune(clock.instant()));
    assertThat(number("SELECT count(*) FROM delivery")).isZero();
    assertThat(number("SELECT count(*) FROM receipt")).isOne();
    clock.advance("169h");
    change(tx -> new Receipts(tx, HISTORY).prune(clock.instant()));
    assertThat(number("SELECT count(*) FROM receipt")).isZero();
  }

  @Test
  void theGapsBetweenQuestionsGrowWithAMessagesAge() throws Exception {
    Duration interval = Duration.ofMinutes(2);
    send("silent", 1, 1);
    send("delivered", 1, 1);
    receive(Receipt.of("delivered", "", DELIVERED, ""));
    List<String> asked = new ArrayList<>();
    for (int minute = 0; minute < 30; minute++) {
      List<MessageIds> due =
          store
              .database()
              .read(tx -> new Deliveries(tx).toPoll("main", interval, clock.instant(), 5));
      change(tx -> new Deliveries(tx).markPolled(due, interval, clock.instant()));
      for (MessageIds message : due) {
        asked.add(message.id() + " " + minute);
      }
      clock.advance("1m");
    }
    assertThat(asked)
        .containsExactly("silent 2", "silent 4", "silent 6", "silent 9", "silent 14", "silent 21");
  }

  private Database.Change sending(String id, int attempt, int segments, HistoryPolicy policy) {
    MessageEvent.Content content =
        new MessageEvent.Content(
            "ACME", ANN, "№ " + id, TextFit.NONE, "ab", segments, "gsm-7", null);
    MessageEvent event =
        MessageEvent.of(Event.SENT, clock.instant(), id, FileName.typed(id + ".json"), content)
            .through(new MessageEvent.Request(attempt, "main", "g" + id, true, null, false));
    return tx -> new Events(tx, policy).add(event);
  }

  private void send(String id, int attempt, int segments) throws IOException {
    change(sending(id, attempt, segments, HISTORY));
  }
}
