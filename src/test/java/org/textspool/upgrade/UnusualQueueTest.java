package org.textspool.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.Reply;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** Old queues that are damaged, or were killed in a moment too short to aim at. */
class UnusualQueueTest {
  private static final String ID = "11111111-2222-3333-4444-555555555555";

  @TempDir Path folder;
  @AutoClose final FakeGateway gateway = new FakeGateway();
  private OldQueue old;
  private TestQueue queue;

  @BeforeEach
  void unpack() throws Exception {
    old = OldQueue.unpack("93a96d6-alone", folder);
    queue = old.queue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"name\":\"flying-1", "\"name\":\"waiting", "\"result\":\"in-doubt"})
  void aDamagedJournalLineIsNamedAndItsMessageIsHeld(String spot) throws Exception {
    old.edit("journal", text -> text.replace(spot, spot + "x"));

    assertThat(old.upgrade()).anyMatch(news -> news.matches("line \\d+ of .*journal is damaged"));

    drain();
    assertThat(gateway.texts())
        .contains("backlog 0")
        .noneMatch(text -> text.matches("(hang|cut).*"));
    assertThat(queue.held()).contains("flying-1.json", "flying-2.json", "waiting.json");
  }

  @Test
  void theLastOptOutCountsWithoutItsLineEnd() throws Exception {
    old.edit(
        "opt-outs.jsonl",
        text -> text + text.lines().findFirst().orElseThrow().replace("0120", "0140"));

    drain();

    assertThat(gateway.texts()).contains("backlog 1").doesNotContain("backlog 0");
  }

  @Test
  void aPhoneStaysOptedOutIfAnySpellingOfItWas() throws Exception {
    old.edit(
        "opt-outs.jsonl",
        text -> {
          String line = text.lines().findFirst().orElseThrow() + "\n";
          String other = line.replace("+12025550120", "+5491155550101");
          return text
              + line.replace("+12025550120", "+541155550101")
              + other
              + other.replace("added", "removed");
        });
    queue.add("unwanted", "+5491155550101");

    drain();

    assertThat(queue.reasonOf("failed/unwanted.json")).contains("opt-out");
  }

  @Test
  void aDamagedOptOutCountsAndOneWithoutANumberStopsTheUpgrade() throws Exception {
    old.edit("opt-outs.jsonl", text -> text + "{\"number\":\"+12025550140\",\"chan\n{\"numb");

    assertThatThrownBy(old::upgrade)
        .hasMessageContaining("line 6 of")
        .hasMessageContaining("mend or remove");

    old.edit("opt-outs.jsonl", text -> text.substring(0, text.lastIndexOf('\n')));
    drain();
    assertThat(gateway.texts()).contains("backlog 1").doesNotContain("backlog 0");
  }

  @Test
  void aHistoryFileOfAnImpossibleDayAndATornLineAreNamed() throws Exception {
    String file = old.historyFile();
    old.edit(file, text -> "{\"time\":\"20\n{\"file\":1}\n" + text);
    Path odd = Files.copy(old.state(file), old.state("history/2026-02-30.jsonl"));

    assertThat(old.upgrade())
        .anyMatch(news -> news.startsWith(odd + " is named after no day"))
        .contains("line 1 of " + old.state(file) + " is damaged");

    assertThat(Disk.list(old.state("history"))).containsExactly(odd);
    assertThat(queue.recorded("delivered")).hasSize(1);
  }

  @Test
  void anAnswerThatOnlyTheJournalHasIsActedOn() throws Exception {
    old.journal(old.idOf("hang 1"), json -> json.replace("\"sending\"", "\"sent\""));
    old.journal(
        old.idOf("hang 2"),
        json ->
            json.replace("\"sending\"", "\"in-doubt\"")
                .replace("\"inDoubt\":0", "\"inDoubt\":1")
                .replace("3600000", "0"));

    drain();

    assertThat(gateway.texts()).noneMatch(text -> text.startsWith("hang"));
    assertThat(queue.history("sent"))
        .filteredOn(event -> event.getString("file").equals("flying-1.json"))
        .singleElement()
        .satisfies(event -> assertThat(event.getString("to")).isEqualTo("+12025550131"));
    assertThat(queue.held()).contains("flying-2.json").doesNotContain("flying-1.json");
  }

  @Test
  void anOutcomeThatOnlyTheHistoryHasIsActedOn() throws Exception {
    String line =
        "{\"time\":\"2099-01-01T00:00:00Z\",\"event\":\"%s\",\"id\":\"%s\",\"file\":\"f\"}\n";
    String lines =
        line.formatted("sent", old.idOf("hang 1")) + line.formatted("failed", old.idOf("hang 2"));
    old.edit(old.historyFile(), text -> text + lines);

    drain();

    assertThat(gateway.texts()).noneMatch(text -> text.startsWith("hang"));
    assertThat(queue.held()).noneMatch(name -> name.startsWith("flying"));
    assertThat(queue.failed()).contains("flying-2.json").doesNotContain("flying-1.json");
  }

  @Test
  void halfDoneMovesQueueEachMessageOnce() throws Exception {
    String other = ID.replace('1', '9');
    write("claimed/" + ID + ".list.json", "whole");
    write("claimed/.split-" + ID + "/textspool-" + ID.replace('1', '6') + "-list.json", "part");
    write("claimed/" + other + ".draft.json", "not split");
    write("claimed/.splitting-" + other + "/part.json", "draft");
    write("claimed/" + ID.replace('1', 'a') + "/" + "n".repeat(230) + ".json", "long name");
    Files.createLink(
        old.state("claimed/" + ID.replace('1', 'b') + ".backlog-0.json"),
        queue.root().resolve("backlog-0.json"));
    String batch =
        JsonText.read(Disk.list(old.state("requests/keys")).get(0))
            .orElseThrow()
            .getString("batch");
    write("requests/staging/" + batch + "/000000001." + ID.replace('1', '7'), "committed");
    write("requests/staging/key.batch/000000000." + ID.replace('1', '8'), "never acknowledged");

    drain();

    assertThat(gateway.texts())
        .containsOnlyOnce("part", "not split", "long name", "backlog 0", "committed")
        .doesNotContain("whole", "draft", "never acknowledged");
  }

  @Test
  void aReceiptAndAReplyThatWereOnlyStoredAreStillOwed() throws Exception {
    String receipt =
        "{\"time\":\"%s\",\"event\":\"receipt\",\"id\":\"%s\",\"gateway\":\"default\",\"state\":\"delivered\"}\n"
            .formatted(OffsetDateTime.parse(old.fact("time")).toInstant(), old.idOf("outstanding"));
    old.edit(
        "receipts/" + Disk.list(old.state("receipts")).get(0).getFileName(),
        text -> text + receipt);
    Files.writeString(
        old.state("incoming/staged/" + ID + ".json"),
        JsonText.line(
            new Reply(
                    ID,
                    TestQueue.ANN,
                    "",
                    "Hello",
                    Instant.EPOCH,
                    "kannel",
                    null,
                    null,
                    null,
                    null,
                    null)
                ::writeTo));
    Files.delete(old.state(old.historyFile()));

    old.upgrade();

    assertThat(queue.recorded("delivered")).containsExactly("outstanding");
    assertThat(
            queue.query(
                "SELECT content FROM owed_file WHERE id = ?", row -> row.text("content"), ID))
        .singleElement()
        .asString()
        .contains("Hello");
    assertThat(
            queue.query(
                "SELECT total FROM counter WHERE kind = 'sent'", row -> row.number("total")))
        .containsExactly(8L);
  }

  @Test
  void aDatabaseOfThisReleaseIsNeverImportedOver() throws Exception {
    old.upgrade();
    Files.writeString(old.state("format"), "1\n");

    assertThatThrownBy(old::upgrade).hasMessageContaining("is of format 2 already");

    assertThat(queue.recorded("delivered")).hasSize(1);
  }

  @Test
  void aDatabaseOutsideTheQueueIsFilledDirectly() throws Exception {
    Path outside = folder.resolve("outside.db");
    try (Drainer drainer = old.drainer(gateway).set("database", outside.toString())) {
      assertThat(drainer.run().counts().inDoubt()).isEqualTo(3);
    }

    assertThat(outside).exists();
    assertThat(old.state("textspool.db")).doesNotExist();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(old.state(name).getParent());
    Files.writeString(old.state(name), TestQueue.json(TestQueue.BOB, text));
  }

  /** Also past the wait for evidence. */
  private void drain() throws Exception {
    try (Drainer drainer = old.drainer(gateway)) {
      drainer.run();
      drainer.clock.advance("2h");
      drainer.run();
    }
  }
}
