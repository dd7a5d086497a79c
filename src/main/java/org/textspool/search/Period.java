package org.textspool.search;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.textspool.format.TypedTime;
import org.textspool.util.BadInputException;
import org.textspool.util.Durations;

/** The time from {@code since} up to, but not including, {@code until}. */
public record Period(Instant since, Instant until) {
  public static final Period ALWAYS = new Period(Instant.MIN, Instant.MAX);

  /** What was meant as so long ago, even if its unit is wrong. */
  private static final Pattern LENGTH = Pattern.compile("(?i)-?\\d+([.,]\\d+)? ?(?![ap]m)[a-z]*");

  /**
   * Reads {@code since}, {@code until} and {@code older-than}, each as a time or as so long ago.
   */
  public static Period parse(Map<String, String> options, ZoneId zone, Instant now)
      throws BadInputException {
    TypedTime times = new TypedTime(zone, null, now);
    Instant until = edge("until", options, times, now).orElse(Instant.MAX);
    Instant older = edge("older-than", options, times, now).orElse(Instant.MAX);
    return new Period(
        edge("since", options, times, now).orElse(Instant.MIN),
        until.isBefore(older) ? until : older);
  }

  public static Period of(YearMonth month, ZoneId zone) {
    return new Period(
        month.atDay(1).atStartOfDay(zone).toInstant(),
        month.plusMonths(1).atDay(1).atStartOfDay(zone).toInstant());
  }

  private static Optional<Instant> edge(
      String name, Map<String, String> options, TypedTime times, Instant now)
      throws BadInputException {
    String typed = options.get(name);
    if (typed == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(now.minus(Durations.parse(typed)));
    } catch (IllegalArgumentException noLength) {
      try {
        return Optional.of(times.since(typed));
      } catch (BadInputException noTime) {
        throw new BadInputException(
            name
                + ": "
                + (LENGTH.matcher(typed).matches()
                    ? noLength.getMessage()
                    : noTime.reason().replaceFirst(", or give enqueue.*", "")));
      }
    }
  }
}
