package org.textspool.bench;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.commons.io.file.PathUtils;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;

/** Replaces a campaign again and again, with no sender running. */
final class CampaignBench {
  private static final List<String> HEADER = List.of("booking", "name", "mobile", "day", "time");
  private static final Path MODEL = Path.of("src/test/resources/workbooks/libreoffice.xlsx");

  /** The number of the day 2099-03-04 in a workbook. */
  private static final int DAY = 72_748;

  private static final String STYLES =
      "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='yyyy-mm-dd'/><numFmt numFmtId='165'"
          + " formatCode='hh:mm'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf"
          + " numFmtId='165'/></cellXfs></styleSheet>";

  private CampaignBench() {}

  /** In a step, the first so many rows of each ten have this hour. */
  private record Step(String name, int tenths, int hour, boolean workbook, boolean read) {}

  static void measure(int rows, BiConsumer<String, String> print) throws Exception {
    Path folder = Files.createTempDirectory("textspool-bench");
    try (Cli cli = Release.CURRENT.cli()) {
      TestQueue queue = TestQueue.in(folder);
      for (Step step :
          List.of(
              new Step("added", 0, 9, false, false),
              new Step("same", 0, 9, false, false),
              new Step("a tenth", 1, 10, false, false),
              new Step("all", 10, 11, false, false),
              new Step("all .xlsx", 10, 12, true, false),
              new Step("all, read", 10, 13, true, true))) {
        if (step.read()) {
          // A sender has read the files, and left them for their time.
          cli.start("run", "--queue", queue, "--url", "http://127.0.0.1:" + Programs.freePort())
              .finish(Duration.ofHours(1));
        }
        Path sheet = step.workbook() ? workbook(folder, rows, step) : csv(folder, rows, step);
        Programs.run("sync");
        long began = System.nanoTime();
        Cli.Child child =
            cli.start(
                "enqueue",
                "--queue",
                queue,
                "--file",
                sheet,
                "--replace=visits",
                "--time-zone=UTC",
                "--dedup-key={booking}",
                "--ref={booking}",
                "--send-at={day} 07:00",
                "--text=Hello {name}, see you on {day} at {time}. Reply C to confirm, or STOP to"
                    + " opt out.");
        Release.Usage usage = Release.watch(child.process(), began, Duration.ofHours(1));
        print.accept(
            step.name(),
            "%6.1f s, CPU %.1f s, %d MiB; %s"
                .formatted(
                    usage.seconds(),
                    usage.cpuSeconds(),
                    usage.peakMib(),
                    child.finish().expect(0).out().strip()));
      }
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private static Path csv(Path folder, int rows, Step step) throws IOException {
    List<String> lines = new ArrayList<>(List.of(String.join(",", HEADER)));
    for (int row = 0; row < rows; row++) {
      lines.add(
          "%s,2099-03-04,%02d:00".formatted(String.join(",", textsOf(row)), hourOf(row, step)));
    }
    return Files.write(folder.resolve("visits.csv"), lines);
  }

  /** LibreOffice's, with other cells: shared texts, and real dates and times. */
  private static Path workbook(Path folder, int rows, Step step) throws IOException {
    StringBuilder texts = new StringBuilder("<sst>");
    StringBuilder cells = new StringBuilder("<worksheet><sheetData>");
    int shared = 0;
    for (int line = 1; line <= rows + 1; line++) {
      cells.append("<row r='" + line + "'>");
      char column = 'A';
      for (String text : line == 1 ? HEADER : textsOf(line - 2)) {
        texts.append("<si><t>" + text + "</t></si>");
        cells.append("<c r='%c%d' t='s'><v>%d</v></c>".formatted(column++, line, shared++));
      }
      if (line > 1) {
        cells.append("<c r='D" + line + "' s='1'><v>" + DAY + "</v></c>");
        cells.append("<c r='E" + line + "' s='2'><v>" + hourOf(line - 2, step) / 24.0 + "</v></c>");
      }
      cells.append("</row>");
    }
    Path book =
        Files.copy(MODEL, folder.resolve("visits.xlsx"), StandardCopyOption.REPLACE_EXISTING);
    try (FileSystem parts = FileSystems.newFileSystem(book)) {
      Files.writeString(parts.getPath("xl/styles.xml"), STYLES);
      Files.writeString(parts.getPath("xl/sharedStrings.xml"), texts.append("</sst>"));
      Files.writeString(
          parts.getPath("xl/worksheets/sheet2.xml"), cells.append("</sheetData></worksheet>"));
    }
    return book;
  }

  private static List<String> textsOf(int row) {
    return List.of(
        "B" + row, "Patient " + row, "+120%d55501%02d".formatted(1 + row / 100 % 9, row % 100));
  }

  private static int hourOf(int row, Step step) {
    return row % 10 < step.tenths() ? step.hour() : 9;
  }
}
