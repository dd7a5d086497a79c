package org.textspool.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.search.IndexAgainstScanTest.rowsIn;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.app.IndexUpkeep;
import org.textspool.app.Selection;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** When the index is made, trusted, refreshed and thrown away. */
class IndexLifeTest extends Scene {
  private static final Set<MessageState> ALL = EnumSet.allOf(MessageState.class);

  private QueueScan scan;
  private IndexPlace place;
  private MessageIndex index;

  @BeforeEach
  void indexFromFiveFilesOn() throws IOException {
    scan = drainer.finder().index();
    scan.store().layout().prepare();
    place = new IndexPlace(scan.store(), "", 5, 20, 0, 300);
    index = new MessageIndex(place, scan, Progress.SILENT);
  }

  @Test
  void aSmallQueueGetsNoIndexAndLosesTheOneItHad() throws Exception {
    queue.fill(6);
    assertThat(waiting()).isEqualTo(6);
    assertThat(place.files()).exists();
    Files.delete(queue.root().resolve("m1.json"));
    assertThat(waiting()).isEqualTo(5);
    assertThat(place.files()).doesNotExist();
  }

  @Test
  void besideAKeeperAnswersSayAsOfWhenButNamesAndActionsAreCurrent() throws Exception {
    queue.fill(10);
    Instant swept = drainer.clock.instant().truncatedTo(ChronoUnit.MICROS);
    keep();
    drainer.clock.advance("3s");
    queue.add("late", BOB);
    Files.delete(queue.root().resolve("m1.json"));
    Files.delete(queue.root().resolve("m2.json"));
    assertThat(waiting()).isEqualTo(10);
    assertThat(index.counts().asOf()).isEqualTo(swept);
    Listing<StoredMessage> page = index.items(ALL, Filter.ANY, Page.first(2));
    assertThat(page.shown()).extracting(StoredMessage::file).containsExactly("m3.json", "m4.json");
    assertThat(page.next()).isEqualTo(4);
    assertThat(new Search(index).story("late.json").orElseThrow().state()).isEqualTo("waiting");
    assertThat(index.current(ALL, Filter.ANY)).hasSize(9);
  }

  @Test
  void aPickedMessageIsReadAgainAndTheRestOnlyIfItIsNotWhereItWas() throws Exception {
    String newcomer = "+12025550199";
    queue.fill(10);
    keep();
    queue.add("late", newcomer);
    queue.put("m1.json", TestQueue.json(newcomer, "corrected"));
    Files.delete(queue.root().resolve("m2.json"));

    assertThat(picked("m1.json")).extracting(StoredMessage::to).containsExactly(newcomer);
    assertThat(indexedFor(newcomer)).isEmpty();

    assertThat(picked("m2.json")).isEmpty();
    assertThat(indexedFor(newcomer))
        .extracting(StoredMessage::file)
        .containsExactlyInAnyOrder("m1.json", "late.json");
  }

  @Test
  void aKilledKeeperIsNotWaitedFor() throws Exception {
    queue.fill(10);
    keep();
    queue.add("late", BOB);
    drainer.clock.advance("31s");
    assertThat(waiting()).isEqualTo(11);
    assertThat(index.counts().asOf()).isNull();
  }

  @Test
  void aHugeFolderIsSweptAgainOnlyIfAFileCameOrWentOrTimeHasPassed() throws Exception {
    queue.fill(30);
    drainer.clock.advance("1m");
    assertThat(index.counts().asOf()).isNull();
    assertThat(index.counts().asOf()).isNotNull();
    drainer.clock.advance("30ms");
    assertThat(index.counts().asOf()).isNull();
    queue.add("late", BOB);
    Files.setLastModifiedTime(queue.root(), FileTime.from(drainer.clock.instant()));
    assertThat(waiting()).isEqualTo(31);
  }

  @Test
  void aDamagedOrMissingIndexIsBuiltAgain() throws Exception {
    queue.fill(10);
    assertThat(waiting()).isEqualTo(10);
    byte[] sound = Files.readAllBytes(place.files());
    byte[] overwritten = sound.clone();
    Arrays.fill(overwritten, 16384, sound.length, (byte) 7);
    for (byte[] damaged :
        List.of(
            "not a database".repeat(99).getBytes(UTF_8),
            Arrays.copyOf(sound, 20_000),
            overwritten,
            new byte[0])) {
      Files.write(place.files(), damaged);
      assertThat(waiting()).isEqualTo(10);
      assertThat(rowsIn(place.files(), "file")).isEqualTo(10);
    }
  }

  @Test
  void anIndexThatCannotBeWrittenCostsOnlyTime() throws Exception {
    queue.fill(10);
    Files.writeString(scan.store().indexFolder(), "in the way");
    assertThat(waiting()).isEqualTo(10);
  }

  @Test
  void expiredHistoryLeavesTheIndex() throws Exception {
    Path history = Files.createDirectories(scan.store().layout().state("history"));
    for (String day : List.of("2026-01-01", "2026-01-02")) {
      Files.writeString(
          history.resolve(day + ".jsonl"),
          "{\"time\":\"%sT09:00:00Z\",\"event\":\"sent\",\"id\":\"a\",\"ref\":\"ref-%1$s\"}\n"
              .formatted(day)
              .repeat(20));
    }
    keep();
    assertThat(Files.readString(place.history(), ISO_8859_1)).contains("ref-2026-01-01");
    Files.delete(history.resolve("2026-01-01.jsonl"));
    keep();
    assertThat(Files.readString(place.history(), ISO_8859_1))
        .contains("ref-2026-01-02")
        .doesNotContain("ref-2026-01-01");
  }

  @Test
  void rowsServeOnlyTheSettingsThatTheyWereReadUnderAndTheDryRunMakesNone() throws Exception {
    for (int i = 0; i < 2001; i++) {
      Files.writeString(queue.root().resolve(i + ".json"), TestQueue.json("202 555 0101", "hi"));
    }
    drainer.service().dryRun();
    assertThat(scan.store().indexFolder()).doesNotExist();
    Selection ann = new Selection(List.of(), Set.of(), Map.of("to", ANN));
    drainer.set("region", "US");
    try (IndexUpkeep upkeep = IndexUpkeep.start(drainer::wiring, Duration.ofMillis(50))) {
      drainer.clock.advance("1m");
      await().until(() -> drainer.service().list(ann, 1).asOf() != null);
      assertThat(drainer.service().list(ann, 1).total()).isEqualTo(2001);
      assertThat(cli.run(on("list"), "--to", ANN).count("total")).isZero();
    }
    assertThat(drainer.service().list(ann, 1).asOf()).isNull();
  }

  private void keep() throws IOException {
    // A folder that has just changed would make the keeper take its time.
    Files.setLastModifiedTime(queue.root(), FileTime.from(Instant.EPOCH));
    new IndexKeeper(place, scan, new CountDownLatch(1)).round();
  }

  private List<StoredMessage> picked(String name) throws IOException {
    return index.picked(ALL, Filter.named(Set.of(name)), found -> !found.isEmpty());
  }

  private List<StoredMessage> indexedFor(String number) throws Exception {
    Query query = Query.parse(number, drainer.wiring().numbers());
    return index.items(ALL, Filter.of(query), Page.ALL).shown();
  }

  private long waiting() throws IOException {
    return index.counts().count(MessageState.WAITING);
  }
}
