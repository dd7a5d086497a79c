package org.textspool.format;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/**
 * A CSV file as spreadsheets save it, read a row at a time. The header is the first row that names
 * the recipient's column.
 */
public final class CsvTable implements Closeable {
  private static final List<String> RECIPIENT_NAMES =
      List.of("to", "phone", "mobile", "number", "phonenumber", "mobilenumber", "mobilephone");
  private static final int MOST_TITLE_ROWS = 50;

  private final CsvRecords records;
  private final List<String> header;
  private final int recipient;

  /** One row, with its cells stripped. The line is where it begins. */
  public record Row(long line, List<String> cells) {
    public String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }
  }

  private CsvTable(CsvRecords records, List<String> header, int recipient) {
    this.records = records;
    this.header = header;
    this.recipient = recipient;
  }

  /**
   * @param toColumn the recipient's column, or null to go by the usual names
   */
  public static CsvTable open(Path file, Charset charset, @Nullable String toColumn)
      throws IOException, BadInputException {
    List<String> names = toColumn == null ? RECIPIENT_NAMES : List.of(plain(toColumn));
    char delimiter = delimiter(file, charset, names);
    CsvRecords records = new CsvRecords(file, charset, delimiter);
    try {
      List<String> header = header(records, names);
      if (header.isEmpty()) {
        String wanted =
            toColumn == null ? "to, phone, mobile or number" : BadInputException.quoted(toColumn);
        throw new BadInputException(
            "no header row has a column named "
                + wanted
                + ": add one, or name the recipients' column with --to-column");
      }
      return new CsvTable(records, header, find(header, names, "--to-column").orElseThrow());
    } catch (BadInputException | IOException e) {
      records.close();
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

  /** Null after the last. Empty rows are passed over. */
  public @Nullable Row next() throws IOException, BadInputException {
    return records.next();
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  /** The one under which the header has most columns. A {@code sep=} line is then just a title. */
  private static char delimiter(Path file, Charset charset, List<String> names)
      throws IOException, BadInputException {
    char best = ',';
    int widest = 0;
    BadInputException fault = null;
    for (char candidate : ",;\t|".toCharArray()) {
      try (CsvRecords records = new CsvRecords(file, charset, candidate)) {
        int width = header(records, names).size();
        best = width > widest ? candidate : best;
        widest = Math.max(widest, width);
      } catch (BadInputException e) {
        // Quotes look misplaced under the wrong delimiter.
        fault = fault == null ? e : fault;
      }
    }
    if (widest == 0 && fault != null) {
      throw fault;
    }
    return best;
  }

  private static List<String> header(CsvRecords records, List<String> names)
      throws IOException, BadInputException {
    for (int i = 0; i <= MOST_TITLE_ROWS; i++) {
      Row row = records.next();
      if (row == null) {
        break;
      }
      if (row.cells().stream().map(CsvTable::plain).anyMatch(names::contains)) {
        return row.cells();
      }
    }
    return List.of();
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
