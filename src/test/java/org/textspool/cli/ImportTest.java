package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class ImportTest extends Scene {
  private static final List<String> KEYED = List.of("--dedup-key", "{booking}");
  private static final String LATER = "2999-01-01 09:00Z";

  @Test
  void aSheetExportedAgainSendsOnlyItsNewRows() throws Exception {
    String first = "booking,to,text\n1,%s,one\n2,%s,two\n".formatted(ANN, BOB);
    enqueue(first, KEYED).expect(0);
    drainer.run();
    assertThat(enqueue(first, KEYED).expect(0).err()).isEmpty();
    enqueue(first + "3," + ANN + ",three\n", KEYED).expect(0);
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrder("one", "two", "three");
    assertThat(queue.waiting()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void importingAgainQueuesOnlyWhatWasTakenBack(boolean withKeys) throws Exception {
    List<Object> options =
        List.of("--ref", "{booking}", withKeys ? "--dedup-key={booking}" : "--priority=normal");
    String sheet =
        "booking,to,text,sendAt\n1,%1$s,sent,\n2,%1$s,taken back,%2$s\n3,%1$s,cancelled,%2$s\n";
    String id = enqueue(sheet.formatted(ANN, LATER), options).expect(0).json().getString("import");
    queue.add("other", BOB, "sendAt", LATER);
    drainer.run();
    cli.run(on("drop"), "--ref", "3").expect(0);
    assertThat(cli.run(on("drop"), "--import", id, "--yes").expect(0).count("done")).isEqualTo(1);
    assertThat(enqueue(sheet.formatted(ANN, ""), options, "--dry-run").count("messages"))
        .isEqualTo(1);
    assertThat(enqueue(sheet.formatted(ANN, ""), options).expect(0).count("queued")).isEqualTo(1);
    enqueue(sheet.formatted(ANN, ""), options).expect(withKeys ? 0 : 2);
    drainer.run();
    assertThat(String.join(", ", gateway.texts()))
        .isEqualTo(withKeys ? "sent, taken back, cancelled" : "sent, taken back");
    assertThat(queue.waiting()).containsExactly("other.json");
  }

  @Test
  void aRowThatMayHaveArrivedIsDroppedButNotImportedAgain() throws Exception {
    String sheet = "to,text\n" + ANN + ",x\n";
    String id = enqueue(sheet).expect(0).json().getString("import");
    gateway.answer(request -> Response.CUT);
    drainer.set("in-doubt", "hold").run();
    assertThat(cli.run(on("drop"), "--import", id).expect(0).count("done")).isEqualTo(1);
    assertThat(enqueue(sheet).expect(2).err()).contains("--again");
    assertThat(cli.run(on("drop"), "--import", "../x").expect(2).err()).contains("no import");
  }

  @Test
  void rowsAreChosenByTheirValuesAndRepeatsSkipped() throws Exception {
    String sheet =
        "to,text,Status,sms\n%1$s,a,Ｂooked.,y\n%1$s,a,booked,y\n,b,cancelled,y\n%1$s,c,new,\n%1$s,d,new,no\n"
            .formatted(ANN);
    Cli.Result result =
        enqueue(
                sheet,
                "--where",
                "status=booked",
                "--where",
                "status=new",
                "--where",
                "sms!=no",
                "--skip-repeats")
            .expect(0);
    assertThat(result.count("leftOutRows")).isEqualTo(2);
    drainer.run();
    assertThat(gateway.texts()).containsExactly("a", "c");
    assertThat(enqueue(sheet, "--where", "state=x").expect(2).err()).contains("names no column");
  }

  @Test
  void aDryRunShowsTheCostAndWritesNothing() throws Exception {
    String sheet = "to,name\n%s,Łucja\n%s,Bob\n".formatted(ANN, BOB);
    List<String> options = List.of("--dry-run", "--text", "{name} " + "x".repeat(90));
    JsonObject preview = enqueue(sheet, options).expect(0).json();
    assertThat(preview.getInt("segments")).isEqualTo(3);
    assertThat(preview.getInt("recipients")).isEqualTo(2);
    assertThat(preview.getJsonObject("fitting").getInt("allWouldSave")).isEqualTo(1);
    assertThat(preview.toString()).contains("U+0141", "Łucja x");
    assertThat(enqueue(sheet, options, "--transliterate", "all").count("segments")).isEqualTo(2);
    assertThat(queue.root()).isEmptyDirectory();
  }

  @Test
  void aFaultThatEveryRowSharesIsPrintedOnce() throws Exception {
    String rows =
        IntStream.range(0, 1200)
            .mapToObj(i -> "07700 900%03d,x\n".formatted(i % 1000))
            .collect(Collectors.joining());
    String err = enqueue("to,text\n" + rows + ",x\n").expect(2).err();
    assertThat(err.lines()).hasSize(2);
    assertThat(err).contains("region", "1199 more rows", "line 1202");
  }

  @Test
  void typedTimesBecomeInstantsAndOneLongPastIsWarnedOf() throws Exception {
    String sheet = "to,text,day\n" + ANN + ",x,01/07/2020\n";
    List<String> options = List.of("--send-at", "{day} 09:00", "--time-zone", "Europe/London");
    assertThat(enqueue(sheet, options).expect(2).err()).contains("--date-order");
    assertThat(enqueue(sheet, options, "--date-order", "dmy").expect(0).err())
        .contains("over an hour past");
    assertThat(queue.everythingStored()).contains("2020-07-01T08:00:00Z");
  }

  @Test
  void aLifeCountsFromTheSendTimeOrElseFromQueueing() throws Exception {
    enqueue(
            "to,text,sendAt\n%1$s,now,\n%1$s,later,%2$s\n".formatted(ANN, LATER),
            "--expires-in",
            "10m")
        .expect(0);
    drainer.clock.advance("11m");
    drainer.run();
    assertThat(gateway.texts()).isEmpty();
    assertThat(queue.failed()).hasSize(1);
    assertThat(queue.everythingStored()).contains("\"expiresAt\":\"2999-01-01T09:10:00Z\"");
  }

  @Test
  void theDryRunOfARunLooksIntoWhatIsScheduled() throws Exception {
    queue.put("a.json", TestQueue.json(ANN, "ł".repeat(71), "sendAt", LATER));
    Cli.Result result = cli.run(on("run"), "--dry-run", "--url", gateway.url()).expect(0);
    assertThat(result.count("notDueSegments")).isEqualTo(2);
    assertThat(result.count("ucs2")).isEqualTo(1);
    assertThat(result.json()).containsKey("sampleRequest");
  }

  private Cli.Result enqueue(String sheet, Object... options) throws Exception {
    List<Object> flat =
        Stream.of(options)
            .<Object>flatMap(each -> each instanceof List<?> list ? list.stream() : Stream.of(each))
            .toList();
    return cli.run(on("enqueue"), "--csv", Files.writeString(folder.resolve("a.csv"), sheet), flat);
  }
}
