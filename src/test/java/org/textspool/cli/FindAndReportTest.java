package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.textspool.store.Database;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

class FindAndReportTest extends Scene {
  @Test
  void findAnswersOverWaitingSentAndFailedAlike() throws Exception {
    queue.add("went", ANN, "ref", "Order-1");
    queue.add("late", ANN, "ref", "order-2", "expiresAt", "2020-01-01T00:00:00Z");
    queue.add("other", BOB);
    drainer.run();
    queue.add("waits", ANN, "ref", "order-3");
    for (String query :
        List.of(ANN, "+1 (202) 555-0101", "202.555.0101", "0012025550101", "ORDER-")) {
      assertThat(found(query))
          .as(query)
          .extracting(each -> each.getString("ref"), each -> each.getString("state"))
          .containsExactly(
              tuple("order-3", "waiting"), tuple("order-2", "failed"), tuple("Order-1", "sent"));
    }
    String id = found("went.json").get(0).getString("id");
    assertThat(found(id))
        .singleElement()
        .satisfies(each -> assertThat(each.getString("to")).isEqualTo(ANN));
    assertThat(text("find", "+1", "202", "555", "0101", "--limit", "2"))
        .contains("waiting", "failed", "--offset 2")
        .doesNotContain("Order-1");
    assertThat(text("find", ANN, "--offset", "2"))
        .contains("Order-1")
        .doesNotContain("order-2", "more");
    assertThat(found("nothing")).isEmpty();
    assertThat(cli.run(on("find"), " ").expect(2).err()).contains("give a number");
  }

  @Test
  void aFailedFileIsFoundByItsOldNumberOnceCorrectedAndIsCalledRemovedOnceDeleted()
      throws Exception {
    queue.add("late", ANN, "expiresAt", "2020-01-01T00:00:00Z");
    drainer.run();
    Path file =
        Files.writeString(queue.root().resolve("failed/late.json"), TestQueue.json(BOB, "hi"));
    assertThat(found(ANN).get(0).getString("state")).isEqualTo("failed");
    Files.delete(file);
    assertThat(found(ANN).get(0).getString("state")).isEqualTo("removed");
  }

  @Test
  void listShowsRefAndTextPagesAndPointsToTheHistory() throws Exception {
    queue.add("went", BOB);
    drainer.run();
    queue.put(
        "a.json",
        TestQueue.json(
            ANN, "Your parcel\nis on its way, and will be there by noon", "ref", "order-7"));
    queue.add("b", ANN);
    assertThat(text("list", "--limit", "1"))
        .contains("order-7", "Your parcel is on its way, ...", "1 of 2", "--offset 1");
    assertThat(text("list", "--offset", "1")).contains("b.json").doesNotContain("a.json");
    assertThat(text("list", "--to", BOB)).contains("The history has a match");
    assertThat(text("list", "--ref", "none")).isEqualTo("None.\n");
    cli.run(on("list"), "--offset", "-1").expect(2);
  }

  @Test
  void failuresAreGroupedByReasonAndAGroupCanBeActedOn() throws Exception {
    queue.add("a", "+1202555");
    queue.add("b", "+1202556");
    queue.put("c.json", "[]");
    drainer.run();
    JsonObject commonest =
        cli.run(on("list"), "--failed", "--by-reason")
            .json()
            .getJsonArray("reasons")
            .getJsonObject(0);
    assertThat(commonest.getInt("count")).isEqualTo(2);
    cli.run(on("drop"), "--reason-kind", commonest.getString("kind"), "--yes").expect(0);
    assertThat(queue.failed()).containsExactly("c.json");
  }

  @Test
  void aReceiptSetsTheStateWhicheverCameFirstAndTheMessageStillCountsAsSent() throws Exception {
    record("2026-11-02T09:00:00Z", "delivered", "a", "");
    record("2026-11-02T09:00:01Z", "sent", "a", ",'to':'" + ANN + "'");
    record("2026-11-02T09:00:02Z", "sent", "b", ",'to':'" + ANN + "'");
    record("2026-11-02T09:00:03Z", "undelivered", "b", ",'reason':'absent'");
    record("2026-11-02T09:00:04Z", "duplicate", "c", ",'to':'" + ANN + "'");
    assertThat(found(ANN))
        .extracting(each -> each.getString("state"))
        .containsExactly("duplicate", "undelivered", "delivered");
    assertThat(cli.run(on("show"), "a.json").json().getString("state")).isEqualTo("delivered");
    assertThat(
            cli.run(on("list"), "--sent")
                .json()
                .getJsonArray("events")
                .getValuesAs(JsonObject.class))
        .extracting(each -> each.getString("event"), each -> each.getString("state"))
        .containsExactly(tuple("sent", "undelivered"), tuple("sent", "delivered"));
    assertThat(text("list", "--undelivered")).contains("absent").hasLineCount(2);
    assertThat(text("report", "--month", "2026-11"))
        .containsPattern("sent +2")
        .containsPattern("\ndelivered +1")
        .containsPattern("duplicate +1");
  }

  @Test
  void aReportsMonthFollowsTheTimeZoneAndKeepsDoubtsAndOldLinesApart() throws Exception {
    record("2026-10-31T18:14:59Z", "sent", "a", ",'segments':9");
    record(
        "2026-10-31T18:15:00Z", "sent", "b", ",'segments':2,'gateway':'=1+1','to':'+447700900123'");
    record(
        "2026-11-02T09:00:00Z",
        "in-doubt",
        "c",
        ",'segments':3,'gateway':'main','to':'+16135550101'");
    record("2026-11-02T09:00:01Z", "sent", "c", ",'gateway':'main','to':'" + ANN + "'");
    cli.set("TEXTSPOOL_TIME_ZONE", "Asia/Kathmandu");
    Cli.Result month = cli.run(on("report"), "--month", "2026-11");
    assertThat(
            Stream.of("sent", "segments", "withoutSegments", "inDoubt", "inDoubtSegments")
                .map(month::count))
        .containsExactly(2, 2, 1, 1, 3);
    assertThat(text("report", "--month", "2026-11", "--by", "day"))
        .contains("2026-11-01", "2026-11-02", "1 attempt in doubt", "leave out 1 sent message");
    assertThat(text("report", "--month", "2026-11", "--by", "country"))
        .contains("\nCA", "\nGB", "\nUS");
    assertThat(text("report", "--month", "2026-11", "--by", "gateway", "--csv"))
        .startsWith("gateway,sent,sent segments,")
        .contains("\r\n'=1+1,1,2,");
    assertThat(
            cli.run(on("report"), "--since", "2026-10-31", "--until", "2026-11-01")
                .count("segments"))
        .isEqualTo(9);
    assertThat(
            cli.run(on("list"), "--sent", "--since", "2026-11-01", "--until", "2026-11-02 9am")
                .count("total"))
        .isOne();
  }

  @Test
  void aPeriodThatMakesNoSenseIsRefusedWithTheCure() throws Exception {
    assertThat(cli.run(on("report"), "--month", "2026-13").expect(2).err())
        .contains("like 2026-12");
    assertThat(cli.run(on("report"), "--month", "2026-12", "--since", "2d").expect(2).err())
        .contains("excludes");
    assertThat(
            cli.run(on("report"), "--since", "2026-12-01", "--until", "2026-12-01").expect(2).err())
        .contains("give the next");
    assertThat(cli.run(on("report"), "--by", "week").expect(2).err())
        .contains("day, gateway, team or country");
    assertThat(cli.run(on("list"), "--since", "5").expect(2).err()).contains("with its unit");
    assertThat(cli.run(on("list"), "--since", "01/02/2026").expect(2).err())
        .contains("2027-03-01")
        .doesNotContain("enqueue");
    assertThat(cli.run(on("list"), "--since", "2026-02-30").expect(2).err())
        .contains("does not exist");
  }

  private List<JsonObject> found(String query) throws Exception {
    return cli.run(on("find"), query)
        .expect(0)
        .json()
        .getJsonArray("messages")
        .getValuesAs(JsonObject.class);
  }

  private String text(String command, String... options) throws Exception {
    return cli.run(command, "--queue", queue, List.of(options)).expect(0).out();
  }

  private void record(String time, String event, String id, String more) throws IOException {
    JsonObject json = JsonText.parse(("{'time':0" + more + "}").replace('\'', '"')).orElseThrow();
    drainer
        .wiring()
        .openStore()
        .database()
        .change(
            Database.Durability.LAZY,
            tx ->
                tx.update(
                    "INSERT INTO event (time, kind, message, file, recipient, gateway, segments,"
                        + " reason) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    Instant.parse(time),
                    event,
                    id,
                    id + ".json",
                    JsonText.text(json, "to"),
                    JsonText.text(json, "gateway"),
                    json.getInt("segments", 0),
                    JsonText.text(json, "reason")));
  }
}
