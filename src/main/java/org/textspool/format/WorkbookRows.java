package org.textspool.format;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/** The rows of one sheet of an .xlsx workbook, with each cell as the sheet shows it. */
final class WorkbookRows implements RowSource {
  static final String SAVE_AGAIN = "save it as an Excel workbook (.xlsx) or as CSV";

  private static final int MEBIBYTE = 1 << 20;
  private static final int MOST_MEBIBYTES = 256;

  /** All but the sheets themselves is kept in memory. */
  private static final int MOST_MEBIBYTES_KEPT = 48;

  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  /** Libraries that write formulas and cannot work them out ask the next program to do so. */
  private static final Pattern UNCALCULATED = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");

  private final ReadableWorkbook workbook;
  private final Iterator<Row> rows;
  private final TypedTime.@Nullable DateOrder order;
  private final boolean uncalculated;
  private final Map<Integer, CellFormat> formats = new HashMap<>();

  private WorkbookRows(ReadableWorkbook workbook, CsvTable.Layout layout, boolean uncalculated)
      throws IOException, BadInputException {
    this.workbook = workbook;
    this.rows = choose(workbook.getSheets().toList(), layout.sheet()).openStream().iterator();
    this.order = layout.dateOrder();
    this.uncalculated = uncalculated;
  }

  static RowSource open(Path file, CsvTable.Layout layout) throws IOException, BadInputException {
    ReadableWorkbook workbook = null;
    try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
      String main = mainPart(zip);
      checkSize(zip);
      boolean styled = startOf(zip, zip.getEntry("[Content_Types].xml")).contains("styles+xml");
      workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(styled, true));
      RowSource rows = new WorkbookRows(workbook, layout, UNCALCULATED.matcher(main).find());
      workbook = null;
      return rows;
    } catch (IOException | RuntimeException e) {
      throw unreadable();
    } finally {
      IOUtils.closeQuietly(workbook);
    }
  }

  @Override
  public CsvTable.@Nullable Row next() throws BadInputException {
    try {
      while (rows.hasNext()) {
        CsvTable.Row row = read(rows.next());
        if (row.length() > LONGEST_ROW) {
          throw new BadInputException(
              "line %d: the row is over the limit of %d characters: shorten it"
                  .formatted(row.line(), LONGEST_ROW));
        }
        if (row.length() > 0) {
          return row;
        }
      }
      return null;
    } catch (RuntimeException | OutOfMemoryError e) {
      // The library has no one exception, and makes room for any column that a cell claims.
      throw unreadable();
    }
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }

  private CsvTable.Row read(Row row) {
    List<String> cells = new ArrayList<>();
    Map<Integer, CellFormat.Moment> moments = new HashMap<>();
    for (Cell cell : row) {
      if (cell == null) {
        cells.add("");
      } else if (lacksValue(cell)) {
        cells.add(CsvTable.NOT_CALCULATED);
      } else if (cell.getValue() instanceof BigDecimal number) {
        CellFormat format =
            formats.computeIfAbsent(
                requireNonNullElse(cell.getDataFormatId(), 0),
                id -> CellFormat.of(id, cell.getDataFormatString(), order));
        CellFormat.Moment moment = format.moment(number, workbook.isDate1904());
        if (moment != null) {
          moments.put(cells.size(), moment);
        }
        cells.add(CsvTable.tidy(format.show(number, workbook.isDate1904())));
      } else if (cell.getValue() instanceof Boolean truth) {
        cells.add(truth ? "TRUE" : "FALSE");
      } else {
        cells.add(CsvTable.tidy(ESCAPE.matcher(cell.getText()).replaceAll(WorkbookRows::unescape)));
      }
    }
    return new CsvTable.Row(row.getRowNum(), cells, moments, row.isHidden());
  }

  /** Where nothing was calculated, an empty value or a zero is only a stand-in. */
  private boolean lacksValue(Cell cell) {
    String value = cell.getRawValue();
    return cell.getFormula() != null
        && (value == null || (uncalculated && (value.isEmpty() || value.equals("0"))));
  }

  private static String unescape(MatchResult escape) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
  }

  private static Sheet choose(List<Sheet> sheets, @Nullable String name) throws BadInputException {
    Predicate<Sheet> wanted =
        name == null
            ? sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE
            : sheet -> CsvTable.tidy(sheet.getName()).equalsIgnoreCase(CsvTable.tidy(name));
    String names = sheets.stream().map(Sheet::getName).collect(Collectors.joining(", "));
    return sheets.stream()
        .filter(wanted)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "no sheet is %s: choose with --sheet among %s"
                        .formatted(
                            name == null ? "visible" : "named " + BadInputException.quoted(name),
                            Printable.line(names, 200))));
  }

  /** Other programs' files are ZIP archives too. */
  private static String mainPart(ZipFile zip) throws IOException, BadInputException {
    ZipEntry main = zip.getEntry("xl/workbook.xml");
    if (main == null) {
      String kind =
          zip.getEntry("content.xml") != null
              ? "an OpenDocument file, such as .ods, which is not read"
              : "an archive that holds no .xlsx workbook, as .zip, .numbers and .xlsb files are";
      throw new BadInputException("this is " + kind + ": " + SAVE_AGAIN);
    }
    return startOf(zip, main);
  }

  private static String startOf(ZipFile zip, ZipEntry part) throws IOException {
    try (InputStream content = zip.getInputStream(part)) {
      return new String(content.readNBytes(MEBIBYTE), StandardCharsets.ISO_8859_1);
    }
  }

  /** First by what the archive says of itself. The library would not hold it to that. */
  private static void checkSize(ZipFile zip) throws IOException, BadInputException {
    long all = 0;
    long kept = 0;
    for (ZipEntry part : Collections.list(zip.entries())) {
      long size = Math.min(part.getSize(), Integer.MAX_VALUE);
      all += size;
      kept += part.getName().matches("(?i)xl/[^/]*") ? size : 0;
    }
    if (all > (long) MOST_MEBIBYTES * MEBIBYTE || kept > (long) MOST_MEBIBYTES_KEPT * MEBIBYTE) {
      throw new BadInputException(
          ("the workbook unpacks to over the limit of %d MiB, or of %d MiB for its texts and"
                  + " styles: split it, or save the sheet as CSV")
              .formatted(MOST_MEBIBYTES, MOST_MEBIBYTES_KEPT));
    }
    for (ZipEntry part : Collections.list(zip.entries())) {
      checkContent(zip, part);
    }
  }

  /** Nothing else would notice a digit that was damaged on the way. */
  private static void checkContent(ZipFile zip, ZipEntry part) throws IOException {
    CRC32 sum = new CRC32();
    try (InputStream content = new CheckedInputStream(zip.getInputStream(part), sum)) {
      content.skipNBytes(part.getSize());
      if (content.read() >= 0 || sum.getValue() != part.getCrc()) {
        throw new ZipException(part.getName());
      }
    }
  }

  private static BadInputException unreadable() {
    return new BadInputException(
        "the workbook is damaged, cut off, or in a rare form such as Strict Open XML: open it, and "
            + SAVE_AGAIN);
  }
}
