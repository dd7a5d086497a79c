package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.message.Receipt.State.DELIVERED;
import static org.textspool.message.Receipt.State.PASSING;
import static org.textspool.message.Receipt.State.UNDELIVERED;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.DeliveryProgress;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.ReceiptLog;
import org.textspool.message.Receipt;
import org.textspool.spool.DeliveryTable;
import org.textspool.spool.QueueLayout;
import org.textspool.testing.TestClock;
import org.textspool.testing.TestQueue;

class ReceiptFollowerTest {
  private final TestClock clock = new TestClock(Instant.parse("2027-01-15T23:59:59Z"));
  private TestQueue queue;
  private Path state;
  @AutoClose private EventLog history;
  @AutoClose private ReceiptLog receipts;
  @AutoClose private ReceiptFollower follower;

  private interface Step {
    void run() throws IOException;
  }

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    queue = TestQueue.in(folder);
    state = new QueueLayout(queue.root()).state();
    Files.createDirectories(DeliveryProgress.folderIn(state));
    history = new EventLog(state.resolve("history"), new HistoryPolicy(null, false), clock, "");
    receipts = new ReceiptLog(state, clock, "here");
    follower = new ReceiptFollower(state, history, clock, "custom"::equals);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void inAnyOrderWithRepeatsAndKillsEachMessageGetsOneEventAfterItsSentLine(int seed)
      throws Exception {
    Random random = new Random(seed);
    Map<String, String> expected = new HashMap<>();
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      String id = "m" + i;
      String gateway = i % 3 == 0 ? "custom" : "default";
      int parts = 1 + random.nextInt(3);
      Receipt.State last = Receipt.State.values()[random.nextInt(3)];
      steps.add(() -> sent(id, gateway, parts));
      for (int part = 1; part <= parts; part++) {
        for (Receipt.State each : List.of(PASSING, part == parts ? last : DELIVERED)) {
          Receipt receipt =
              Receipt.of(gateway.equals("custom") ? "" : id, "g" + id, each, "")
                  .forPart("p" + part, 0);
          steps.addAll(
              Collections.nCopies(
                  1 + random.nextInt(2), () -> receipts.append(gateway, List.of(receipt))));
        }
      }
      if (last != PASSING) {
        expected.put(id, last == DELIVERED ? "delivered" : "undelivered");
      }
    }
    Collections.shuffle(steps, random);

    for (Step step : steps) {
      step.run();
      clock.advance("5ms");
      switch (random.nextInt(12)) {
        case 0 -> follower.commit();
        case 1 -> restart();
        default -> follower.step();
      }
    }

    Map<String, String> told = new HashMap<>();
    Set<String> sent = new HashSet<>();
    for (JsonObject line : lines()) {
      String id = line.getString("id");
      if (line.getString("event").equals("sent")) {
        sent.add(id);
      } else {
        assertThat(sent).contains(id);
        assertThat(told.put(id, line.getString("event"))).as(id).isNull();
      }
    }
    assertThat(told).isEqualTo(expected);
    follower.commit();
    assertThat(
            DeliveryProgress.read(state).orElseThrow().counts().values().stream()
                .flatMap(counts -> counts.values().stream())
                .mapToLong(count -> count)
                .sum())
        .isEqualTo(expected.size());
  }

  @Test
  void theEventHasTheMessagesMembersAndTheNetworksReason() throws Exception {
    sent("m1", "default", 1);
    follower.step();
    follower.commit();
    restart();
    receipts.append(
        "default", List.of(Receipt.of("m1", "", UNDELIVERED, "Teilnehmer abwesend – 27")));
    JsonObject event = lines().get(1);
    assertThat(
            Stream.of("event", "to", "ref", "gateway", "gatewayId", "reason").map(event::getString))
        .containsExactly(
            "undelivered",
            ANN,
            "Bestellung\u0085№ m1",
            "default",
            "gm1",
            "Teilnehmer abwesend – 27");
  }

  @Test
  void aPhoneMayReportAFailureAfterDeliveryButNothingReplacesAFailure() throws Exception {
    sent("m1", "default", 1);
    for (Receipt.State each :
        List.of(DELIVERED, PASSING, DELIVERED, UNDELIVERED, DELIVERED, UNDELIVERED)) {
      receipts.append("default", List.of(Receipt.of("m1", "", each, "").forPart("e1", 0)));
    }
    assertThat(lines())
        .extracting(line -> line.getString("event"))
        .containsExactly("sent", "delivered", "undelivered");
  }

  @Test
  void theTableGivesUpItsOldestValuesRatherThanGrow() throws Exception {
    try (DeliveryTable table = new DeliveryTable(state, clock, 100)) {
      for (long key = 1; key <= 300; key++) {
        table.put(key, "{}", clock.instant().plusSeconds(60));
        if (key % 10 == 0) {
          table.commit();
        }
      }
      assertThat(table.keys()).hasSizeBetween(75, 100).contains(300).doesNotContain(1);
    }
  }

  @Test
  void aSearchOfALongLogFindsWhatCameSinceTheRequestLeft() throws Exception {
    List<Instant> times = new ArrayList<>();
    for (int minute = 0; minute < 20; minute++) {
      times.add(clock.instant());
      String prefix = minute + "-";
      receipts.append(
          "default",
          IntStream.range(0, 300).mapToObj(i -> Receipt.of(prefix + i, "", PASSING, "")).toList());
      clock.advance("1m");
    }
    for (int minute = 0; minute < 20; minute++) {
      assertThat(receipts.find(minute + "-0", times.get(minute))).hasSize(1);
    }
    assertThat(receipts.find("1-0", times.get(19))).isEmpty();
  }

  private void sent(String id, String gateway, int segments) throws IOException {
    history.appendSequel(
        "sent",
        json ->
            json.write("id", id)
                .write("gateway", gateway)
                .write("gatewayId", "g" + id)
                .write("receiptAsked", true)
                .write("to", ANN)
                .write("ref", "Bestellung\u0085№ " + id)
                .write("segments", segments));
  }

  private void restart() throws IOException {
    follower.close();
    follower = new ReceiptFollower(state, history, clock, "custom"::equals);
  }

  private List<JsonObject> lines() throws IOException {
    await().pollDelay(Duration.ZERO).until(() -> !follower.step());
    List<JsonObject> lines = new ArrayList<>();
    history.read(LocalDate.EPOCH, line -> true, lines::add);
    return lines;
  }
}
