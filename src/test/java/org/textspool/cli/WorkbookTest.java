package org.textspool.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.Uploads;
import org.textspool.format.CsvTable;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;
import org.textspool.util.BadInputException;

/** The workbooks come from other programs, by {@code scripts/make-workbooks}. */
class WorkbookTest extends Scene {
  private static final Path BOOKS = Path.of("src/test/resources/workbooks");
  private static final List<String> REMINDER =
      List.of(
          "--text={greeting}: {day}, {time}, {fee}, room {room}. {note|Bye}",
          "--ref={booking}",
          "--send-at={day} {time}",
          "--time-zone=UTC");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "libreoffice.csv",
        "libreoffice.xlsx",
        "xlsxwriter-1904.xlsx",
        "xlsxwriter-inline.xlsx"
      })
  void aWorkbookGivesWhatItsCsvDoes(String name) throws Exception {
    enqueue(name, REMINDER).expect(0);
    assertThat(queue.everythingStored())
        .contains("\"ref\":\"1001\",\"sendAt\":\"2999-03-04T09:00:00Z\"", "2999-12-30T14:20:00Z");
    assertThat(enqueue("libreoffice.csv", REMINDER).expect(2).err()).contains("--again");
    assertThat(queue.everythingStored())
        .contains(
            ": Monday 4 March 2999, 9:00 AM, $1,234.50, room 007. a &" + " b\\n" + "<c>\"",
            BOB + "\",\"text\":\"Hi Bob: Monday 30 December 2999, 2:20 PM, $0.30, room 012. Bye\"");
  }

  @Test
  void everyFormatShowsWhatLibreOfficeShows() throws Exception {
    assertThat(cells("formats.xlsx"))
        .hasSizeGreaterThan(30)
        .containsExactlyElementsOf(cells("formats.csv"));
  }

  @ParameterizedTest
  @CsvSource({
    "--priority=normal,2999-03-04",
    "--date-order=dmy,04/03/2999",
    "--date-order=mdy,3/4/2999"
  })
  void aRealDateNeedsNoOrderAndKeepsATimeThatItDoesNotShow(String order, String shown)
      throws Exception {
    enqueue("standard-dates.xlsx", List.of("--text=On {day}", "--time-zone=UTC", order)).expect(0);
    assertThat(queue.everythingStored()).contains("On " + shown, "2999-03-04T09:30:00Z");
  }

  @Test
  void theFirstVisibleSheetIsReadUnlessAnotherIsNamed() throws Exception {
    assertThat(enqueue("openpyxl.xlsx", List.of("--text={name}")).expect(0).err()).isEmpty();
    assertThat(enqueue("openpyxl.xlsx", List.of("--sheet=other")).expect(0).err())
        .contains("the row is hidden");
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrder("Zoë", "Bob", "other");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          openpyxl.xlsx;                --sheet=March;       among Old, Bookings, Other
          openpyxl.xlsx;                --ref={greeting|Hi}; line 4: a formula has no value
          openpyxl.xlsx;                --where=greeting!=x; a formula has no value
          xlsxwriter-uncalculated.xlsx; --ref={greeting};    a formula has no value
          libreoffice.xls;              --ref=x;             .xls workbook
          libreoffice.ods;              --ref=x;             .ods, which is not read: save it as
          libreoffice.csv;              --sheet=Other;       no workbook
          """)
  void whatCannotBeReadIsNamed(String name, String option, String cause) throws Exception {
    assertThat(enqueue(name, List.of("--text=x", option)).expect(2).err()).contains(cause);
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aWorkbookThatUnpacksPastTheLimitIsRefusedWhateverItSaysOfItself() throws Exception {
    byte[] book = Files.readAllBytes(BOOKS.resolve("xlsxwriter-1904.xlsx"));
    String part = "xl/worksheets/sheet1.xml";
    // A part's size stands 22 bytes before its name in the archive's directory.
    int size = new String(book, ISO_8859_1).lastIndexOf(part) - 22;
    for (Map.Entry<Integer, String> claim :
        Map.of(300 << 20, "256 MiB", 100, "damaged").entrySet()) {
      ByteBuffer.wrap(book).order(ByteOrder.LITTLE_ENDIAN).putInt(size, claim.getKey());
      assertThat(drainer.service().uploads().check(book, Map.of()).problem())
          .contains(claim.getValue());
    }
  }

  @Test
  void aDamagedWorkbookIsRefusedOrReadsAsBefore() throws Exception {
    byte[] whole = Files.readAllBytes(BOOKS.resolve("libreoffice.xlsx"));
    List<String> expected = cells("libreoffice.xlsx");
    Random random = new Random(1);
    for (int i = 0; i < 100; i++) {
      byte[] book =
          i % 10 == 0 ? Arrays.copyOf(whole, 4 + random.nextInt(whole.length - 4)) : whole.clone();
      book[random.nextInt(book.length)] ^= (byte) (1 << random.nextInt(8));
      try {
        assertThat(cells(Files.write(folder.resolve("a.xlsx"), book).toString()))
            .isEqualTo(expected);
      } catch (BadInputException e) {
        assertThat(e.reason()).contains("save it as");
      }
    }
  }

  @Test
  void anUploadMayBeAWorkbookOrNameItsEncoding() throws Exception {
    Uploads uploads = drainer.service().uploads();
    uploads.queue(
        Files.readAllBytes(BOOKS.resolve("libreoffice.xlsx")),
        Map.of("sheet", List.of("Other")),
        "me");
    byte[] csv = ("to,text\n" + ANN + ",5 € für Zoë\n").getBytes("windows-1252");
    assertThat(uploads.check(csv, Map.of()).problem()).contains("set charset");
    assertThatThrownBy(() -> uploads.queue(csv, Map.of("charset", List.of("latin 99")), "me"))
        .hasMessageContaining("charset must be");
    uploads.queue(csv, Map.of("charset", List.of("windows-1252")), "me");
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrder("other", "5 € für Zoë");
  }

  private static List<String> cells(String name) throws IOException, BadInputException {
    List<String> rows = new ArrayList<>();
    try (CsvTable table =
        CsvTable.open(BOOKS.resolve(name), new CsvTable.Layout(UTF_8, null, null, null))) {
      for (CsvTable.Row row = table.next(); row != null; row = table.next()) {
        rows.add(String.join(" | ", row.cells()));
      }
    }
    return rows;
  }

  private Cli.Result enqueue(String name, List<String> options) throws Exception {
    return cli.run(on("enqueue"), "--file", BOOKS.resolve(name).toAbsolutePath(), options);
  }
}
