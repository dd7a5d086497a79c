package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;

class CampaignTest extends Scene {
  private static final String CAT = "+12025550103";
  private static final String DAN = "+12025550104";
  private static final String LATER = "2999-01-01 09:00Z";
  private static final List<String> KEYED = List.of("--dedup-key", "{id}", "--ref", "{id}");
  private static final List<String> FOUR =
      List.of(
          row(1, ANN, "a", ""),
          row(2, BOB, "b", ""),
          row(3, CAT, "c", LATER),
          row(4, DAN, "d", ""));

  @Test
  void onlyWhatTheNewSheetSaysGoes() throws Exception {
    assertThat(counts(replace(FOUR, KEYED))).isEqualTo("4 0 0 0 0");
    List<String> next = List.of(FOUR.get(0), row(3, CAT, "c", ""), row(4, BOB, "d", ""));
    Cli.Result shown = replace(next, KEYED, "--dry-run");
    assertThat(counts(shown)).isEqualTo("0 2 1 1 0");
    assertThat(shown.json().getJsonArray("differences")).hasSize(4);
    assertThat(queue.waiting()).hasSize(4);
    assertThat(counts(replace(next, KEYED))).isEqualTo("0 2 1 1 0");
    assertThat(queue.waiting()).hasSize(3);
    assertThat(queue.history("dropped").stream().map(event -> event.getString("ref")))
        .containsExactlyInAnyOrder("2", "3", "4");
    drainer.set("history", "off").run();
    assertThat(gateway.requests().stream().map(seen -> seen.to() + seen.text()))
        .containsExactlyInAnyOrder(ANN + "a", CAT + "c", BOB + "d");
    assertThat(counts(replace(FOUR, KEYED))).isEqualTo("2 0 0 0 2");
    assertThat(counts(replace(FOUR, KEYED))).isEqualTo("0 0 0 2 2");
  }

  @Test
  void aSheetThatLooksBrokenChangesNothingWithoutYes() throws Exception {
    replace(FOUR).expect(0);
    List<String> before = queue.waiting();
    assertThat(replace(List.of()).expect(2).err()).contains("lost 4 of its 4", "--yes");
    replace(FOUR.subList(0, 1)).expect(2);
    replace(List.of(FOUR.get(0), FOUR.get(1), FOUR.get(2), "4,x,d,")).expect(2);
    replace(FOUR, "--to-column", "absent", "--yes").expect(2);
    assertThat(replace(List.of(), "--dry-run").expect(0).json()).containsKey("needsYes");
    assertThat(queue.waiting()).isEqualTo(before);
    assertThat(counts(replace(List.of(), "--yes"))).isEqualTo("0 0 4 0 0");
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void whatFailedYesterdayDoesNotKeepTodaysSheetOut() throws Exception {
    gateway.answer(request -> request.text().equals("a") ? Response.of(400, "no") : Response.OK);
    replace(FOUR.subList(0, 2)).expect(0);
    drainer.run();
    assertThat(counts(replace(FOUR.subList(2, 4)))).isEqualTo("2 0 1 0 0");
  }

  @Test
  void aNameIsEachTeamsOwn() throws Exception {
    replace(FOUR, KEYED, "--team", "north").expect(0);
    assertThat(counts(replace(FOUR.subList(0, 1), KEYED, "--team", "south")))
        .isEqualTo("1 0 0 0 0");
    assertThat(cli.run(on("imports"), "--team", "south").out())
        .contains("south")
        .doesNotContain("north");
    cli.run(on("drop"), "--import", "visits", "--team", "north", "--yes").expect(0);
    assertThat(queue.waiting()).hasSize(1);
  }

  @Test
  void anotherKeyDoesNotSendEverythingAgainUnasked() throws Exception {
    replace(FOUR.subList(0, 2)).expect(0);
    drainer.run();
    assertThat(replace(FOUR.subList(0, 2), KEYED).expect(2).err()).contains("dedup-key", "--yes");
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void rowsThatCannotBeToldApartAreBadUnlessTheySayTheSame() throws Exception {
    List<String> twins = List.of(FOUR.get(0), FOUR.get(0), row(2, ANN, "b", ""));
    assertThat(replace(twins).expect(2).err()).contains("line 4: line 2 has the same recipient");
    assertThat(counts(replace(twins, KEYED))).isEqualTo("2 0 0 0 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"now", "tomorrow 09:00", "9am", "09:00"})
  void thePassingOfTimeChangesNoRow(String time) throws Exception {
    drainer.set("time-zone", "UTC");
    byte[] sheet = ("to,text\n" + ANN + ",a\n").getBytes(UTF_8);
    Map<String, List<String>> query = Map.of("replace", List.of("c"), "send-at", List.of(time));
    drainer.service().uploads().queue(sheet, query, "me");
    List<String> before = queue.waiting();
    drainer.clock.advance("25h");
    drainer.service().uploads().queue(sheet, query, "me");
    assertThat(queue.waiting()).hasSize(1).isEqualTo(before);
  }

  @Test
  void aCampaignIsListedAndDroppedByItsNameAndThenComesBack() throws Exception {
    enqueue(List.of(row(9, ANN, "plain", ""), row(8, BOB, "late", LATER))).expect(0);
    replace(FOUR, KEYED).expect(0);
    drainer.run();
    List<JsonObject> listed =
        cli.run(on("imports"))
            .expect(0)
            .json()
            .getJsonArray("imports")
            .getValuesAs(JsonObject.class);
    assertThat(listed.stream().map(each -> each.getString("name", "-") + states(each)))
        .containsExactly("visits 1 3", "- 1 1");
    assertThat(cli.run("imports", "--queue", queue).expect(0).out())
        .contains("SCHEDULED", "visits");
    assertThat(cli.run(on("drop"), "--import", "visits").expect(0).count("done")).isEqualTo(1);
    assertThat(counts(replace(FOUR, KEYED))).isEqualTo("1 0 0 0 3");
  }

  @Test
  void aPlainImportQueuesAgainOnlyWhatWasTakenBack() throws Exception {
    String id = enqueue(FOUR).expect(0).json().getString("import");
    drainer.run();
    cli.run(on("drop"), "--import", id).expect(0);

    assertThat(enqueue(FOUR).expect(0).count("queued")).isEqualTo(1);
  }

  @Test
  void whatFailedIsNotQueuedAgainUntilItsRowChanges() throws Exception {
    gateway.answer(request -> request.text().equals("a") ? Response.of(400, "no") : Response.OK);
    replace(FOUR.subList(0, 2), KEYED).expect(0);
    drainer.run();
    assertThat(counts(replace(FOUR.subList(0, 2), KEYED))).isEqualTo("0 0 0 1 1");
    assertThat(counts(replace(List.of(row(1, ANN, "z", ""), FOUR.get(1)), KEYED)))
        .isEqualTo("0 1 0 0 1");
    drainer.run();
    assertThat(gateway.requests())
        .extracting(FakeGateway.Seen::text)
        .containsExactly("a", "b", "z");
    assertThat(queue.failed()).isEmpty();
  }

  @Test
  void aRowThatWasRemovedAsARepeatIsNotQueuedAgain() throws Exception {
    queue.add("a", ANN);
    replace(FOUR.subList(0, 1)).expect(0);
    drainer.set("repeat-window", "1h").run();
    assertThat(gateway.texts()).containsExactly("a");
    assertThat(counts(replace(FOUR.subList(0, 1)))).isEqualTo("0 0 0 0 1");
  }

  @Test
  void withoutReplaceARowWithAWaitingTwinIsNotCalledQueued() throws Exception {
    enqueue(FOUR.subList(2, 3), KEYED).expect(0);
    Cli.Result result = enqueue(List.of(FOUR.get(0), row(3, CAT, "c", "")), KEYED).expect(0);
    assertThat(result.count("queued")).isEqualTo(1);
    assertThat(result.count("alreadyWaiting")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKeyIsFreeAgainOnceItsUnsentMessageIsDroppedOrDeleted(boolean byHand) throws Exception {
    enqueue(FOUR.subList(2, 3), KEYED).expect(0);
    drainer.run();
    if (byHand) {
      Files.delete(queue.root().resolve(queue.waiting().get(0)));
    } else {
      cli.run(on("drop"), "--ref", "3").expect(0);
    }
    enqueue(List.of(row(3, CAT, "c", "")), KEYED).expect(0);
    drainer.run();
    assertThat(gateway.texts()).containsExactly("c");
  }

  @Test
  void aKeyStaysSpentIfItsDroppedMessageWasInDoubt() throws Exception {
    gateway.answer(request -> Response.CUT);
    enqueue(FOUR.subList(0, 1), KEYED).expect(0);
    drainer.set("in-doubt", "hold").run();
    cli.run(on("drop"), "--ref", "1").expect(0);
    enqueue(FOUR.subList(0, 1), KEYED).expect(0);
    drainer.run();
    assertThat(gateway.texts()).containsExactly("a");
  }

  @Test
  @Tag("slow")
  void aKilledReplacementLeavesEachRowItsOldTextOrItsNewOne() throws Exception {
    replace(many("old"), KEYED).expect(0);
    cli.killWhen(
        () -> Disk.list(queue.root()).size() > 1600,
        command(many("new"), KEYED, "--replace", "visits"));
    drainer.set("workers", "8").run();
    assertThat(gateway.texts().stream().map(text -> text.substring(3)))
        .hasSize(1500)
        .doesNotHaveDuplicates();
    assertThat(counts(replace(many("new"), KEYED))).isEqualTo("0 0 0 0 1500");
  }

  @Test
  @Tag("slow")
  void aReplacementThatIsKilledWhileItDeletesRecordsEachDropOnce() throws Exception {
    replace(many("old").subList(0, 60), KEYED).expect(0);
    List<String> old = queue.waiting();
    cli.killWhen(
        () -> !queue.waiting().containsAll(old),
        command(many("new").subList(0, 60), KEYED, "--replace", "visits"));
    assertThat(queue.waiting()).containsAnyElementsOf(old);

    drainer.run();

    assertThat(gateway.texts())
        .hasSize(60)
        .doesNotHaveDuplicates()
        .allMatch(text -> text.startsWith("new"));
    assertThat(queue.history("dropped"))
        .extracting(event -> event.getString("file"))
        .containsExactlyInAnyOrderElementsOf(old);
  }

  @Test
  void anOutdatedFileGoesWhereverItWasMovedAndWhateverItHolds() throws Exception {
    replace(FOUR, KEYED).expect(0);
    List<String> old = queue.waiting();
    cli.run(on("hold"), old.subList(0, 2)).expect(0);
    Files.move(queue.root().resolve("held/" + old.get(0)), queue.root().resolve(old.get(0)));
    Files.writeString(queue.root().resolve(old.get(2)), "{");
    Files.move(queue.root().resolve(old.get(3)), queue.root().resolve("held/" + old.get(3)));

    assertThat(counts(replace(List.of(), KEYED, "--yes"))).isEqualTo("0 0 4 0 0");

    assertThat(queue.waiting()).isEmpty();
    assertThat(queue.held()).isEmpty();
    assertThat(queue.history("dropped")).hasSize(4);
  }

  private static List<String> many(String text) {
    return IntStream.range(0, 1500)
        .mapToObj(i -> row(i, "+12025550" + (100 + i % 90), text + i, ""))
        .toList();
  }

  private static String states(JsonObject listed) {
    JsonObject states = listed.getJsonObject("states");
    return " " + states.get("scheduled") + " " + states.get("sent");
  }

  private static String counts(Cli.Result result) {
    return Stream.of("added", "changed", "withdrawn", "unchanged", "alreadySent")
        .map(member -> "" + result.expect(0).count(member))
        .collect(Collectors.joining(" "));
  }

  private static String row(int id, String to, String text, String sendAt) {
    return id + "," + to + "," + text + "," + sendAt;
  }

  private Cli.Result replace(List<String> rows, Object... options) throws Exception {
    return cli.run(command(rows, options), "--replace", "visits");
  }

  private Cli.Result enqueue(List<String> rows, Object... options) throws Exception {
    return cli.run(command(rows, options));
  }

  private List<Object> command(List<String> rows, Object... options) throws IOException {
    String sheet = "id,to,text,sendAt\n" + String.join("\n", rows);
    List<Object> all = new ArrayList<>(on("enqueue"));
    Collections.addAll(all, "--csv", Files.writeString(folder.resolve("a.csv"), sheet));
    for (Object option : options) {
      all.addAll(option instanceof List<?> list ? list : List.of(option));
    }
    return all;
  }
}
