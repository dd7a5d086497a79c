package org.textspool.format;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/**
 * A CSV file as spreadsheets save it, or a sheet of a workbook, read a row at a time. The header is
 * the first row that names the recipient's column.
 */
public final class CsvTable implements Closeable {
  /** Stands for a formula whose value the workbook does not have. */
  static final String NOT_CALCULATED = "#NOT-CALCULATED!";

  private static final List<String> RECIPIENT_NAMES =
      List.of("to", "phone", "mobile", "number", "phonenumber", "mobilenumber", "mobilephone");

  /** These count only where no column has one of the names above. */
  private static final List<String> RARER_NAMES =
      List.of("cell", "cellphone", "cellnumber", "mobileno", "mobileno.", "phoneno", "phoneno.");

  private static final Pattern OUTER_BLANKS =
      Pattern.compile("^[\\h\\v]+|(?<![\\h\\v])[\\h\\v]++$");

  private final RowSource records;
  private final List<String> header;
  private final int recipient;

  /**
   * How a file is to be read.
   *
   * @param charset for a CSV file without a byte order mark
   * @param sheet null for a workbook's first visible one
   * @param toColumn the recipient's column, or null to go by the usual names
   * @param dateOrder null to refuse a date whose day and month could be swapped
   */
  public record Layout(
      Charset charset,
      @Nullable String sheet,
      @Nullable String toColumn,
      TypedTime.@Nullable DateOrder dateOrder) {}

  /**
   * One row, with its cells stripped.
   *
   * @param line where it begins
   * @param moments by column, the cells that a workbook holds as dates or times
   */
  public record Row(
      long line, List<String> cells, Map<Integer, CellFormat.Moment> moments, boolean hidden) {
    public String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    /** For a cell that decides something. */
    String value(int column) throws BadInputException {
      if (cell(column).equals(NOT_CALCULATED)) {
        throw new BadInputException(
            "a formula has no value yet: open the workbook in a spreadsheet program, recalculate it"
                + " and save it");
      }
      return cell(column);
    }

    long length() {
      return cells.stream().mapToLong(String::length).sum();
    }
  }

  private CsvTable(RowSource records, List<String> header, int recipient) {
    this.records = records;
    this.header = header;
    this.recipient = recipient;
  }

  /** Tells a workbook by its content, since an upload has no name. */
  public static CsvTable open(Path file, Layout layout) throws IOException, BadInputException {
    String toColumn = layout.toColumn();
    List<String> names = toColumn == null ? RECIPIENT_NAMES : List.of(plain(toColumn));
    Predicate<String> isRecipient =
        cell ->
            names.contains(plain(cell)) || (toColumn == null && RARER_NAMES.contains(plain(cell)));
    boolean workbook = isWorkbook(file);
    if (!workbook && layout.sheet() != null) {
      throw new BadInputException("this is no workbook, so it has no sheets: leave out --sheet");
    }
    HeaderSearch rows =
        new HeaderSearch(
            workbook
                ? WorkbookRows.open(file, layout)
                : new CsvRecords(
                    file, layout.charset(), delimiter(file, layout.charset(), isRecipient)),
            isRecipient);
    try {
      if (rows.header().isEmpty()) {
        throw requireNonNullElse(rows.fault(), noHeader(toColumn, rows.likelyColumns(), workbook));
      }
      OptionalInt usual = find(rows.header(), names, "--to-column");
      return new CsvTable(
          rows,
          rows.header(),
          (usual.isPresent() ? usual : find(rows.header(), RARER_NAMES, "--to-column"))
              .orElseThrow());
    } catch (BadInputException e) {
      rows.close();
      throw e;
    }
  }

  public List<String> header() {
    return header;
  }

  public int recipientColumn() {
    return recipient;
  }

  /**
   * The column with one of these names, whatever its case and blanks.
   *
   * @param decider the option that settles it if several match
   */
  public OptionalInt column(List<String> names, String decider) throws BadInputException {
    return find(header, names.stream().map(CsvTable::plain).toList(), decider);
  }

  /** Null after the last. Empty rows are passed over, as is the header of a further page. */
  public @Nullable Row next() throws IOException, BadInputException {
    Row row = records.next();
    while (row != null && row.cells().equals(header)) {
      row = records.next();
    }
    return row;
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  /** A cell's text, the same whichever program has saved it. */
  static String tidy(String cell) {
    String text = cell.replace("\r\n", "\n");
    boolean bare =
        text.isEmpty()
            || (Character.isLetterOrDigit(text.charAt(text.length() - 1))
                && text.charAt(0) > ' '
                && text.charAt(0) <= '~');
    return bare ? text : OUTER_BLANKS.matcher(text).replaceAll("");
  }

  private static boolean isWorkbook(Path file) throws IOException, BadInputException {
    try (InputStream content = Files.newInputStream(file)) {
      String signature = HexFormat.of().formatHex(content.readNBytes(4));
      if (signature.equals("d0cf11e0")) {
        throw new BadInputException(
            "this is an old .xls workbook, or one with a password, and neither is read: "
                + WorkbookRows.SAVE_AGAIN);
      }
      return signature.equals("504b0304");
    }
  }

  /** The one under which the header has most columns. A {@code sep=} line is then just a title. */
  private static char delimiter(Path file, Charset charset, Predicate<String> isRecipient)
      throws IOException {
    char best = ',';
    int highest = 0;
    for (char candidate : ",;\t|".toCharArray()) {
      try (HeaderSearch rows =
          new HeaderSearch(new CsvRecords(file, charset, candidate), isRecipient)) {
        // Without any header, the one that can tell most about what is wrong.
        int score =
            4 * rows.header().size()
                + (rows.likelyColumns().isEmpty() ? 0 : 2)
                + (rows.fault() == null || !rows.header().isEmpty() ? 0 : 1);
        best = score > highest ? candidate : best;
        highest = Math.max(highest, score);
      }
    }
    return best;
  }

  private static BadInputException noHeader(
      @Nullable String toColumn, List<String> likely, boolean workbook) {
    return new BadInputException(
        "no header row has a column named "
            + (toColumn == null
                ? "to, phone, mobile or number"
                : BadInputException.quoted(toColumn))
            + ": add one, or name the recipients' column with --to-column"
            + (workbook ? ", or another sheet with --sheet" : "")
            + (likely.isEmpty()
                ? ""
                : likely.stream()
                    .limit(5)
                    .map(BadInputException::quoted)
                    .collect(Collectors.joining(", ", "; there seem to be numbers in ", ""))));
  }

  private static OptionalInt find(List<String> header, List<String> names, String decider)
      throws BadInputException {
    List<Integer> found =
        IntStream.range(0, header.size())
            .filter(i -> names.contains(plain(header.get(i))))
            .boxed()
            .toList();
    if (found.size() > 1) {
      throw new BadInputException(
          "the columns %s and %s could both be meant: rename one, or choose with %s"
              .formatted(
                  BadInputException.quoted(header.get(found.get(0))),
                  BadInputException.quoted(header.get(found.get(1))),
                  decider));
    }
    return found.stream().mapToInt(Integer::intValue).findFirst();
  }

  private static String plain(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\h\\v_-]", "");
  }
}
