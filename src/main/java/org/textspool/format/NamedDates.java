package org.textspool.format;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.time.temporal.TemporalAccessor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.textspool.util.BadInputException;

/** Puts a date with its month's name, such as {@code Thu, 4 March 2027}, into figures. */
final class NamedDates {
  private static final List<Locale> LANGUAGES =
      Stream.of("en", "de", "fr", "es", "it", "nl", "pt").map(Locale::forLanguageTag).toList();
  private static final String WEEKDAY =
      "(?:(?<weekday>\\p{L}{2,})(?:-feira)?[.,]* (?:the |den )?)?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|er)?";
  private static final String MONTH = "(?<month>\\p{L}{3,})";
  private static final String GAP = "[-/., ]*(?:of |de )?";

  /** Two digits before a colon are the hour of a date that has no year. */
  private static final String YEAR = "(?<!\\d)(?<year>\\d{4}|\\d\\d)(?![:.]?\\d)";

  private static final List<Pattern> FORMS =
      Stream.of(
              DAY + GAP + MONTH + GAP + YEAR,
              MONTH + GAP + DAY + GAP + YEAR,
              "(?<year>\\d{4})" + GAP + MONTH + GAP + DAY + "(?![:.]?\\d)")
          .map(form -> Pattern.compile(WEEKDAY + form))
          .toList();

  private static final Map<String, Set<Month>> MONTHS = names(Month.values(), "MMMM", "MMM");
  private static final Map<String, Set<DayOfWeek>> WEEKDAYS =
      names(DayOfWeek.values(), "EEEE", "EEE");

  private NamedDates() {}

  /** Takes lower case. A text that begins with no such date stays as it is. */
  static String inFigures(String text) throws BadInputException {
    for (Pattern form : FORMS) {
      Matcher parts = form.matcher(text);
      Set<Month> months = parts.lookingAt() ? MONTHS.get(parts.group("month")) : null;
      if (months != null && months.size() == 1) {
        LocalDate date =
            TypedTime.existing(
                Integer.parseInt(parts.group("year")),
                months.iterator().next().getValue(),
                Integer.parseInt(parts.group("day")));
        String weekday = parts.group("weekday");
        if (weekday != null
            && !WEEKDAYS.getOrDefault(weekday, Set.of()).contains(date.getDayOfWeek())) {
          throw new BadInputException(
              "is a %s: correct the date or the day"
                  .formatted(date.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH)));
        }
        return date + text.substring(parts.end());
      }
    }
    return text;
  }

  /** What every beginning of every name could mean. */
  private static <T extends TemporalAccessor> Map<String, Set<T>> names(
      T[] values, String... patterns) {
    Map<String, Set<T>> names = new HashMap<>();
    for (Locale language : LANGUAGES) {
      for (String pattern : patterns) {
        for (T value : values) {
          String name =
              DateTimeFormatter.ofPattern(pattern, language).format(value).toLowerCase(Locale.ROOT);
          for (int end = 2; end <= name.length(); end++) {
            names.computeIfAbsent(name.substring(0, end), any -> new HashSet<>()).add(value);
          }
        }
      }
    }
    return names;
  }
}
