package org.textspool.format;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/**
 * Chooses CSV rows by conditions such as {@code status=booked}, whatever the case. A row must meet
 * those of every column, and of several values that one column may have, any will do.
 */
public final class RowFilter {
  private static final Pattern CONDITION = Pattern.compile("(?s)([^=]+?)(!?=)(.*)");

  private final Map<Integer, Set<String>> wanted = new HashMap<>();
  private final Map<Integer, Set<String>> unwanted = new HashMap<>();
  private final Set<Integer> tested = new HashSet<>();

  public RowFilter(CsvTable table, List<String> conditions) throws BadInputException {
    for (String condition : conditions) {
      String place = "--where " + BadInputException.quoted(condition);
      Matcher parts = CONDITION.matcher(condition);
      if (!parts.matches()) {
        throw new BadInputException(place + ": write COLUMN=VALUE or COLUMN!=VALUE");
      }
      int column =
          table
              .column(List.of(parts.group(1)), "a name of its own")
              .orElseThrow(
                  () ->
                      new BadInputException(
                          place
                              + " names no column; there are "
                              + Printable.line(String.join(", ", table.header()), 200)));
      tested.add(column);
      (parts.group(2).equals("=") ? wanted : unwanted)
          .computeIfAbsent(column, any -> new HashSet<>())
          .add(plain(parts.group(3)));
    }
  }

  public boolean keeps(CsvTable.Row row) throws BadInputException {
    for (int column : tested) {
      row.value(column);
    }
    return wanted.entrySet().stream().allMatch(values -> has(row, values))
        && unwanted.entrySet().stream().noneMatch(values -> has(row, values));
  }

  private static boolean has(CsvTable.Row row, Map.Entry<Integer, Set<String>> values) {
    return values.getValue().contains(plain(row.cell(values.getKey())));
  }

  /** People type "Cancelled." too, and a filter that missed it would send a cancelled reminder. */
  private static String plain(String value) {
    return Normalizer.normalize(value, Normalizer.Form.NFKC)
        .replaceAll("\\h+", " ")
        .strip()
        .replaceFirst("(?<=\\p{L})\\.$", "")
        .toLowerCase(Locale.ROOT);
  }
}
