package org.textspool.util;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type and read them: {@code 250ms}, {@code 30s}, {@code 1h30m}. */
public final class Durations {
  private static final String UNIT = "(ms|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?)";
  private static final Pattern PART =
      Pattern.compile("([0-9]{1,9}(?:\\.[0-9]+)?) ?" + UNIT + "(?![a-z]) ?");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  public static Duration parse(String text) {
    String typed = text.strip().toLowerCase(Locale.ROOT);
    if (typed.equals("0")) {
      return Duration.ZERO;
    }
    Duration total = Duration.ZERO;
    Matcher part = PART.matcher(typed);
    int at = 0;
    do {
      if (!part.region(at, typed.length()).lookingAt()) {
        throw new IllegalArgumentException(
            "give a time with its unit, such as 500ms, 30s, 5m, 2h or 3d");
      }
      total =
          total.plusMillis(Math.round(Double.parseDouble(part.group(1)) * millisOf(part.group(2))));
      at = part.end();
    } while (at < typed.length());
    if (total.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("give a time under 100 years");
    }
    return total;
  }

  /** The two largest units, which is as exact as a reader needs. */
  public static String format(Duration duration) {
    if (duration.toDays() > 0) {
      return pair(duration.toDays(), "d", duration.toHoursPart(), "h");
    }
    if (duration.toHours() > 0) {
      return pair(duration.toHours(), "h", duration.toMinutesPart(), "m");
    }
    if (duration.toMinutes() > 0) {
      return pair(duration.toMinutes(), "m", duration.toSecondsPart(), "s");
    }
    if (duration.toSeconds() > 0) {
      int tenths = duration.toSeconds() < 10 ? duration.toMillisPart() / 100 : 0;
      return duration.toSeconds() + (tenths == 0 ? "" : "." + tenths) + "s";
    }
    return duration.toMillis() + "ms";
  }

  private static String pair(long large, String largeUnit, int small, String smallUnit) {
    return large + largeUnit + (small == 0 ? "" : small + smallUnit);
  }

  private static long millisOf(String unit) {
    return switch (unit.charAt(0)) {
      case 's' -> 1000;
      case 'm' -> unit.equals("ms") ? 1 : 60_000;
      case 'h' -> 3_600_000;
      default -> 86_400_000;
    };
  }
}
