package org.textspool.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.app.SearchService;
import org.textspool.app.Selection;
import org.textspool.app.Views;
import org.textspool.message.Priority;
import org.textspool.settings.Keys;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** The questions, on SQLite. */
class SearchTest extends Scene {
  @BeforeEach
  void useTheDatabase() throws IOException {
    drainer.wiring().openStore();
  }

  @Test
  void anAnswerIsTrueJustAfterAFileCameChangedOrWent() throws Exception {
    Path file = queue.add("a", ANN);
    assertThat(found(ANN)).containsExactly("a.json waiting");
    queue.add("a", BOB);
    assertThat(found(ANN)).isEmpty();
    assertThat(found(BOB)).containsExactly("a.json waiting");
    Path held = Files.createDirectories(queue.root().resolve("held")).resolve("a.json");
    Files.move(file, held);
    assertThat(found(BOB)).containsExactly("a.json held");
    assertThat(listed("reason", "BY HAND")).containsExactly("a.json");
    Files.delete(held);
    assertThat(search().counts().byState().values()).containsOnly(0L);
  }

  @Test
  void aLookUnderOtherSettingsLeavesNoTraceInTheNext() throws Exception {
    queue.add("national", "(202) 555-0101", "sendAt", "2999-01-01T00:00:00Z");
    assertThat(search().counts().commonestReasons()).hasSize(1);
    drainer.set("region", "US");
    assertThat(found(ANN)).containsExactly("national.json scheduled");
  }

  @Test
  void aMessageIsSendingWithItsTextUntilTheGatewayHasTakenIt() throws Exception {
    CountDownLatch answer = new CountDownLatch(1);
    gateway.answer(
        seen -> {
          answer.await();
          return FakeGateway.Response.OK;
        });
    queue.add("a", ANN);
    drainer.watch();
    await().until(() -> gateway.requests().size() == 1);
    MessageView shown = service().show("a.json").messages().get(0);
    answer.countDown();
    assertThat(List.of(shown.state(), shown.text())).containsExactly("sending", "a");
    await().until(() -> queue.recorded("sent").size() == 1);
    assertThat(search().counts().count(MessageState.SENDING)).isZero();
    assertThat(found(ANN)).containsExactly("a.json sent");
  }

  @Test
  void aLargeFolderIsCheckedAgainOnlyWhenItHasChangedOrAFileIsNamed() throws Exception {
    Path file = queue.add("a", ANN, "ref", "first");
    queue.fill(Refresher.SMALL);
    drainer.clock.advance("1m");
    assertThat(listed("ref", "first")).containsExactly("a.json");
    Files.writeString(file, TestQueue.json(ANN, "a", "ref", "second"));
    assertThat(listed("ref", "second")).isEmpty();
    service().show("a.json");
    assertThat(listed("ref", "second")).containsExactly("a.json");
    Files.writeString(file, TestQueue.json(ANN, "a", "ref", "the third"));
    drainer.clock.advance("3s");
    assertThat(listed("ref", "the third")).containsExactly("a.json");
    Files.writeString(file, TestQueue.json(ANN, "a", "ref", "to be held"));
    assertThat(
            cli.run(
                    on("hold"),
                    "--ref",
                    "to be held",
                    drainer
                        .wiring()
                        .settings()
                        .text(Keys.DATABASE)
                        .map(url -> List.of("--database", url))
                        .orElse(List.of()))
                .count("done"))
        .isOne();
    queue.add("b", ANN);
    assertThat(search().counts().count(MessageState.WAITING)).isEqualTo(Refresher.SMALL + 1);
  }

  @Test
  void aFileThatWasRefusedIsFoundByWhatItNames() throws Exception {
    queue.put("mute.json", "{\"to\":\"+1 (202) 555-0101\",\"ref\":\"Order-9\"}");
    queue.put("short.json", TestQueue.json("+1202555", "hi"));
    queue.put("OUT+12025550102.txt", "");
    queue.put("noise.json", "[1");
    assertThat(found(ANN)).containsExactly("mute.json waiting");
    drainer.run();
    for (String query : List.of(ANN, "202-555-0101", "order-9", "mute.json")) {
      assertThat(found(query)).as(query).containsExactly("mute.json failed");
    }
    assertThat(found("+1202555")).containsExactly("short.json failed");
    assertThat(listed("to", ANN)).containsExactly("mute.json");
    assertThat(listed("to", BOB)).containsExactly("OUT+12025550102.txt");
    assertThat(listed("ref", "Order-9")).containsExactly("mute.json");
  }

  @Test
  void aPartOfARefMatchesInEitherCaseInAnyAlphabetAndIsNoPattern() throws Exception {
    queue.add("past", ANN, "ref", "Ärger-ΟΔΟΣ");
    drainer.run();
    queue.add("greek", ANN, "ref", "ärger-οδος");
    queue.add("share", ANN, "ref", "100%_off!");
    for (String query : List.of("äRGER", "Ärger", "οδος", "ΟΔΟΣ")) {
      assertThat(found(query)).as(query).containsExactly("greek.json waiting", "past.json sent");
    }
    for (String query : List.of("%", "_", "F!")) {
      assertThat(found(query)).as(query).containsExactly("share.json waiting");
    }
    assertThat(found("' OR 1 = 1 --")).isEmpty();
  }

  @Test
  void theCountsTellStatesAgesAndTheNextTimeApart() throws Exception {
    Instant now = drainer.clock.instant();
    Instant later = now.plus(Duration.ofDays(3)).truncatedTo(ChronoUnit.SECONDS);
    queue.add("late", ANN, "expiresAt", "2020-01-01T00:00:00Z");
    queue.add("went", ANN);
    drainer.run();
    age(queue.add("fresh", ANN), Duration.ofSeconds(5));
    age(queue.add("old", ANN, "priority", "high"), Duration.ofHours(3));
    age(queue.add("timed", ANN, "sendAt", now.minusSeconds(600).toString()), Duration.ofDays(9));
    queue.add("later", ANN, "sendAt", later.toString(), "priority", "low");
    QueueCounts counts = search().counts();
    assertThat(counts.byState().values()).containsExactly(3L, 1L, 0L, 0L, 1L, 0L);
    assertThat(counts.byAge().values()).containsExactly(1L, 0L, 1L, 0L, 1L, 0L, 0L);
    assertThat(counts.oldest().toMinutes()).isEqualTo(180);
    assertThat(counts.oldest(Priority.NORMAL).toMinutes()).isEqualTo(10);
    assertThat(counts.nextDue()).isEqualTo(later);
    assertThat(Stream.of(Priority.values()).filter(counts::hasDue))
        .containsExactly(Priority.HIGH, Priority.NORMAL);
    assertThat(counts.commonestReasons())
        .extracting(Reasons.Reason::state)
        .containsExactly("failed");
  }

  @Test
  void aMessageThatWasTriedIsDeferredAndKeepsItsId() throws Exception {
    gateway.answer(seen -> FakeGateway.Response.of(500, "later"));
    queue.add("a", ANN);
    drainer.set("backoff", "1h").set("backoff-max", "2h").watch();
    await().until(() -> !queue.history("deferred").isEmpty() && queue.isAtRest());
    MessageView shown = service().show("a.json").messages().get(0);
    assertThat(shown.id())
        .isEqualTo(queue.query("SELECT message FROM event", row -> row.text("message")).get(0));
    assertThat(shown.reason()).contains("500");
    assertThat(search().counts().nextDue()).isNotNull().isEqualTo(shown.dueAt());
  }

  @Test
  void aKindOfReasonIsListedInPages() throws Exception {
    for (int i = 0; i < 5; i++) {
      queue.add("bad" + i, "+120255" + i);
    }
    queue.put("other.json", "[]");
    drainer.run();
    String kind = search().reasons(MessageState.all(), Filter.ANY).get(0).kind();
    Selection selection = new Selection(List.of(), Set.of(), Map.of("reason-kind", kind));
    Views.Found page = service().list(selection, Page.of(2, 2));
    assertThat(page.messages())
        .extracting(MessageView::file)
        .containsExactly("bad2.json", "bad3.json");
    assertThat(page.total()).isEqualTo(5);
    assertThat(page.next()).isEqualTo(4);
    assertThat(service().reasons(selection).reasons())
        .extracting(Reasons.Reason::count)
        .containsExactly(5L);
  }

  @Test
  void theReportIsDividedByDayGatewayAndCountry() throws Exception {
    queue.add("us", ANN);
    queue.add("ca", "+16135550101");
    drainer.run();
    drainer.clock.advance("1d");
    queue.add("next", BOB);
    drainer.run();
    assertThat(reported("day")).containsExactly(2L, 1L);
    assertThat(reported("gateway")).containsExactly(3L);
    assertThat(reported("country")).containsExactly(1L, 2L);
    assertThat(service().show("us.json").state()).isEqualTo("sent");
    Selection sent = new Selection(List.of(), Set.of("sent"), Map.of("since", "1h"));
    assertThat(service().list(sent, Page.first(1)).total()).isOne();
  }

  private void age(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(drainer.clock.instant().minus(age)));
  }

  private List<Long> reported(String by) throws Exception {
    return service().report(Map.of("since", "7d", "by", by)).rows().stream()
        .map(UsageReport.Row::sent)
        .toList();
  }

  private List<String> found(String query) throws Exception {
    return service().find(query, Page.ALL).messages().stream()
        .map(each -> each.file() + " " + each.state())
        .toList();
  }

  private List<String> listed(String filter, String value) throws Exception {
    return service()
        .list(new Selection(List.of(), Set.of(), Map.of(filter, value)), Page.ALL)
        .messages()
        .stream()
        .map(MessageView::file)
        .toList();
  }

  private SearchService service() throws IOException {
    return drainer.service().search();
  }

  private Search search() throws IOException {
    return service().search();
  }
}
