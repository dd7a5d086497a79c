package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;

/** A dry run is held against the run that follows it. */
class DryRunTest extends Scene {
  private static final String CAT = "+12025550103";

  @Test
  void keysRepeatsLimitsAndOptOutsAreForetoldAndNothingIsSpent() throws Exception {
    set("repeat-window", "1h");
    set("recipient-rate", "2/h");
    set("daily-limit", "5");
    set("time-zone", "UTC");
    enqueue(ANN, "gone", "--dedup-key", "a");
    drainer.run();
    cli.run("opt-out", "add", CAT, "--queue", queue).expect(0);
    enqueue(ANN, "gone", "--dedup-key", "a");
    enqueue(ANN, "corrected", "--dedup-key", "a");
    enqueue(ANN, "second");
    enqueue(ANN, "third");
    enqueue(BOB, "twice");
    enqueue(BOB, "twice");
    enqueue(CAT, "unwanted");
    for (String other : List.of("4", "5", "6")) {
      enqueue("+1202555010" + other, "many");
    }

    JsonObject dry = cli.run(on("run"), "--dry-run", "--url", gateway.url()).expect(3).json();

    assertThat(
            Stream.of("messages", "duplicate", "limited", "notDue", "unsendable").map(dry::getInt))
        .containsExactly(4, 2, 2, 2, 2);
    assertThat(dry.get("problems").toString()).contains("opt-out list", "different text");
    drainer.run();
    assertThat(gateway.texts())
        .containsExactlyInAnyOrder("gone", "second", "twice", "many", "many");
    assertThat(queue.waiting()).hasSize(2);
  }

  @Test
  void underOrderedAMessageBehindADeferredOneIsNotDue() throws Exception {
    set("ordered", "true");
    gateway.answer(
        request ->
            request.text().equals("first")
                ? FakeGateway.Response.of(500, "later")
                : FakeGateway.Response.OK);
    enqueue(ANN, "first");
    enqueue(BOB, "other");
    drainer.run();
    enqueue(ANN, "second", "--priority", "high");
    enqueue(BOB, "free");
    enqueue(BOB, "free too", "--priority", "high");

    JsonObject dry = cli.run(on("run"), "--dry-run", "--url", gateway.url()).json();

    assertThat(Stream.of("messages", "notDue").map(dry::getInt)).containsExactly(2, 2);
  }

  @Test
  void aSheetsPreviewKnowsWhatHasGoneWhatWaitsAndWhoHasOptedOut() throws Exception {
    set("recipient-rate", "2/h");
    enqueue(ANN, "hi", "--dedup-key", "1");
    drainer.run();
    enqueue(BOB, "hi", "--dedup-key", "2");
    cli.run("opt-out", "add", CAT, "--queue", queue).expect(0);
    Path sheet =
        Files.writeString(
            folder.resolve("a.csv"),
            "to,key\n%s,1\n%s,2\n%s,3\n%2$s,4\n%2$s,4\n%2$s,5\n".formatted(ANN, BOB, CAT));

    JsonObject forecast =
        cli.run(on("enqueue"), "--csv", sheet, "--text", "hi", "--dedup-key", "{key}", "--dry-run")
            .expect(3)
            .json()
            .getJsonObject("forecast");

    assertThat(Stream.of("sendable", "limited", "duplicate", "optedOut").map(forecast::getInt))
        .containsExactly(2, 1, 3, 1);
    assertThat(
            cli.run("enqueue", "--queue", queue, "--to", CAT, "--text", "a", "--dry-run")
                .expect(3)
                .out())
        .contains(CAT + ": the recipient is on the opt-out list");
    assertThat(queue.waiting()).hasSize(1);
  }

  @Test
  void enqueueRefusesWhatItsSettingsRuleOutAndNoSettingMakesAnImportNew() throws Exception {
    String text = "x".repeat(2000);
    enqueue(ANN, text);
    cli.set("TEXTSPOOL_MAX_SEGMENTS", "1").set("TEXTSPOOL_ALLOW_PREFIXES", ANN);
    assertThat(cli.run(on("enqueue"), "--to", ANN, "--text", text).expect(2).err())
        .contains("max-segments is 1");
    assertThat(
            cli.run(on("enqueue"), "--to", ANN, "--text", "a", "--expires-at", "2020-01-01T00:00Z")
                .expect(2)
                .err())
        .contains("expired");
    assertThat(cli.run(on("enqueue"), "--to", ANN, "--to", BOB, "--text", "a").expect(3).err())
        .contains(BOB, "allow-prefixes");
    Path sheet =
        Files.writeString(
            folder.resolve("a.csv"), "to,text\n%s,%s\n%1$s,short\n".formatted(ANN, text));
    assertThat(cli.run(on("enqueue"), "--csv", sheet).expect(2).err())
        .contains("line 2", "max-segments");
    assertThat(cli.run(on("enqueue"), "--csv", sheet, "--skip-bad-rows").expect(3).count("queued"))
        .isOne();
    cli.set("TEXTSPOOL_MAX_SEGMENTS", "20");
    assertThat(cli.run(on("enqueue"), "--csv", sheet).expect(2).err()).contains("--again");
    assertThat(queue.waiting()).hasSize(3);
  }

  private void set(String name, String value) {
    drainer.set(name, value);
    cli.set("TEXTSPOOL_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), value);
  }

  private void enqueue(String to, String text, String... options) throws Exception {
    cli.run(on("enqueue"), "--to", to, "--text", text, List.of(options)).expect(0);
  }
}
