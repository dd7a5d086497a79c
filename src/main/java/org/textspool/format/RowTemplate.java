package org.textspool.format;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/** Makes a message of a CSV row: every option may name columns, as in {@code Hi {name}}. */
public final class RowTemplate {
  /** Doubled braces stand for themselves. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}");

  private static final Pattern SPREADSHEET_ERROR =
      Pattern.compile(
          "#(N/A|REF!|VALUE!|NAME\\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!)|#{4,}|Err:5\\d\\d");

  /** The two ways in which people keep a spreadsheet from reading a number as a quantity. */
  private static final Pattern KEPT_AS_TEXT = Pattern.compile("^'|^=\"(.*)\"$");

  private static final Set<String> TIMES = Set.of("send-at", "expires-at");

  /**
   * @param ifEmpty null if the cell must be filled
   */
  private record Placeholder(int column, @Nullable String ifEmpty) {}

  private final CsvTable table;
  private final int width;

  private final Map<String, String> options;
  private final Map<String, List<MatchResult>> placeholders = new HashMap<>();
  private final Map<String, Placeholder> byPlaceholder = new HashMap<>();
  private final Map<String, Integer> wholeColumns = new HashMap<>();

  /** The options go by the names that {@link MessageReader#compose} takes. */
  public RowTemplate(CsvTable table, Map<String, String> options) throws BadInputException {
    this.table = table;
    this.width =
        IntStream.range(0, table.header().size())
                .filter(column -> !table.header().get(column).isEmpty())
                .max()
                .orElse(-1)
            + 1;

    this.options = options;
    for (String template : options.values()) {
      for (MatchResult found :
          placeholders.computeIfAbsent(
              template, text -> PLACEHOLDER.matcher(text).results().toList())) {
        String name = found.group(1);
        if (name != null) {
          byPlaceholder.put(name, placeholder(name));
        }
      }
    }
    useColumn("text", List.of("text", "message", "body"));
    useColumn("send-at", List.of("send-at"));
    useColumn("expires-at", List.of("expires-at"));
    if (!options.containsKey("text") && !wholeColumns.containsKey("text")) {
      throw new BadInputException(
          "no column is named text, message or body: add one, or give --text, such as 'Hi {name}'");
    }
  }

  public void checkWidth(CsvTable.Row row) throws BadInputException {
    for (int column = width; column < row.cells().size(); column++) {
      if (!row.cell(column).isEmpty()) {
        throw new BadInputException(
            "the row has more cells than the header: give each column a name, and put a text with a"
                + " comma or semicolon in quotes");
      }
    }
  }

  /** The members of its message, as {@link MessageReader#compose} takes them. */
  public Map<String, String> fill(CsvTable.Row row) throws BadInputException {
    checkWidth(row);
    Map<String, String> values = new HashMap<>();
    values.put("to", KEPT_AS_TEXT.matcher(needed(row, table.recipientColumn())).replaceFirst("$1"));
    for (Map.Entry<String, Integer> whole : wholeColumns.entrySet()) {
      int column = whole.getValue();
      values.put(
          whole.getKey(),
          whole.getKey().equals("text") ? needed(row, column) : time(row, column, true));
    }
    for (Map.Entry<String, String> option : options.entrySet()) {
      values.put(option.getKey(), fill(option.getValue(), row, TIMES.contains(option.getKey())));
    }
    return values;
  }

  private String fill(String template, CsvTable.Row row, boolean isTime) throws BadInputException {
    StringBuilder filled = new StringBuilder();
    int from = 0;
    for (MatchResult found : requireNonNull(placeholders.get(template))) {
      filled.append(template, from, found.start());
      from = found.end();
      Placeholder place = byPlaceholder.get(found.group(1));
      if (place == null) {
        filled.append(found.group().substring(1));
      } else if (place.ifEmpty() != null && row.cell(place.column()).isEmpty()) {
        filled.append(place.ifEmpty());
      } else {
        String cell = needed(row, place.column());
        filled.append(isTime ? time(row, place.column(), template.equals(found.group())) : cell);
      }
      if (filled.length() > MessageReader.MAX_BYTES) {
        throw new BadInputException(
            "with its cells filled in, the message is over the limit of "
                + MessageReader.MAX_BYTES / 1024
                + " KiB: shorten it");
      }
    }
    return filled.append(template, from, template.length()).toString();
  }

  /** A workbook's date needs no date order, however it is shown. */
  private static String time(CsvTable.Row row, int column, boolean alone) throws BadInputException {
    CellFormat.Moment moment = row.moments().get(column);
    if (moment == null) {
      return row.value(column);
    }
    return alone ? moment.whole() : moment.shown();
  }

  /** A bar begins the default, unless it is part of a column's name. */
  private Placeholder placeholder(String inBraces) throws BadInputException {
    for (int end = inBraces.length(); end >= 0; end = inBraces.lastIndexOf('|', end - 1)) {
      OptionalInt column = table.column(List.of(inBraces.substring(0, end)), "a name of its own");
      if (column.isPresent()) {
        return new Placeholder(
            column.getAsInt(), end == inBraces.length() ? null : inBraces.substring(end + 1));
      }
    }
    throw noColumn(inBraces);
  }

  private String needed(CsvTable.Row row, int column) throws BadInputException {
    String cell = row.value(column);
    if (cell.isEmpty() || SPREADSHEET_ERROR.matcher(cell).matches()) {
      throw new BadInputException(
          "column %s %s: fill it in"
              .formatted(
                  BadInputException.quoted(table.header().get(column)),
                  cell.isEmpty() ? "is empty" : "holds the spreadsheet error " + cell));
    }
    return cell;
  }

  private void useColumn(String option, List<String> names) throws BadInputException {
    if (!options.containsKey(option)) {
      table
          .column(names, "--" + option + " '{COLUMN}'")
          .ifPresent(column -> wholeColumns.put(option, column));
    }
  }

  private BadInputException noColumn(String name) {
    return new BadInputException(
        "{%s} names no column; there are %s. For a brace itself, write two"
            .formatted(
                Printable.line(name, 40), Printable.line(String.join(", ", table.header()), 200)));
  }
}
