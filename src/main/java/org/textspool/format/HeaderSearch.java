package org.textspool.format;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/** Reads the first rows of a sheet, and tells its header from titles and from data. */
final class HeaderSearch implements RowSource {
  private static final int MOST_TITLE_ROWS = 50;
  private static final int ROWS_BENEATH = 10;
  private static final Pattern PHONE_NUMBER =
      Pattern.compile(
          "(?!20\\d{6}$|\\d{1,4}([-./])\\d\\d?\\1\\d{2,4}\\b)(?:[-+'=\"()./\\h]*+\\d){7,17}\"?");
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");

  private final RowSource source;
  private final List<CsvTable.Row> first = new ArrayList<>();
  private final int header;
  private @Nullable BadInputException fault;
  private int position;

  /** The predicate knows the name of the recipients' column. */
  HeaderSearch(RowSource source, Predicate<String> isRecipient) throws IOException {
    this.source = source;
    try {
      long size = 0;
      while (first.size() < MOST_TITLE_ROWS + ROWS_BENEATH && size < 4 * LONGEST_ROW) {
        CsvTable.Row row = source.next();
        if (row == null) {
          break;
        }
        first.add(row);
        size += row.length();
      }
    } catch (BadInputException e) {
      // Quotes look misplaced under the wrong delimiter, so this is raised only in its turn.
      fault = e;
    }
    header =
        IntStream.range(0, Math.min(first.size(), MOST_TITLE_ROWS + 1))
            .filter(row -> isHeader(row, isRecipient))
            .findFirst()
            .orElse(-1);
    position = header + 1;
  }

  /** Empty if there is none. */
  List<String> header() {
    return header < 0 ? List.of() : first.get(header).cells();
  }

  @Nullable BadInputException fault() {
    return fault;
  }

  /**
   * The names above the columns that hold phone numbers, in the row that looks most like a header.
   */
  List<String> likelyColumns() {
    int guess =
        IntStream.range(0, first.size())
            .filter(row -> !hasNumber(first.get(row)))
            .boxed()
            .max(Comparator.comparingLong(this::filledCells))
            .orElse(-1);
    List<String> names = guess < 0 ? List.of() : first.get(guess).cells();
    return IntStream.range(0, names.size())
        .filter(column -> beneath(guess).anyMatch(row -> isNumber(row.cell(column))))
        .mapToObj(names::get)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Begins beneath the header. */
  @Override
  public CsvTable.@Nullable Row next() throws IOException, BadInputException {
    if (position < first.size()) {
      return first.get(position++);
    }
    if (fault != null) {
      throw fault;
    }
    return source.next();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  /** "Mobile" may be a label in a row of data. It then has a number beside it, or none beneath. */
  private boolean isHeader(int index, Predicate<String> isRecipient) {
    CsvTable.Row row = first.get(index);
    boolean beyondDoubt = index == 0 || beneath(index).noneMatch(HeaderSearch::hasNumber);
    return !hasNumber(row)
        && IntStream.range(0, row.cells().size())
            .filter(column -> isRecipient.test(row.cell(column)))
            .anyMatch(
                column ->
                    beyondDoubt
                        || beneath(index)
                            .anyMatch(next -> DIGIT.matcher(next.cell(column)).find()));
  }

  private Stream<CsvTable.Row> beneath(int index) {
    return first.stream().skip(index + 1L);
  }

  private long filledCells(int index) {
    return first.get(index).cells().stream().filter(cell -> !cell.isEmpty()).count();
  }

  private static boolean hasNumber(CsvTable.Row row) {
    return row.cells().stream().anyMatch(HeaderSearch::isNumber);
  }

  private static boolean isNumber(String cell) {
    return PHONE_NUMBER.matcher(cell).matches();
  }
}
