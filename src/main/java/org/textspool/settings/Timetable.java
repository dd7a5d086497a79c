package org.textspool.settings;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.textspool.util.Durations;

/** When a server starts the job by itself: at an interval, or at set times of day. */
public interface Timetable {
  Instant next(Instant after);

  /** Takes {@code 30s} or {@code 08:00,20:00}. The zone is asked for only if it is needed. */
  static Timetable parse(String typed, Supplier<ZoneId> zones) {
    if (!typed.contains(":")) {
      Duration interval = Durations.parse(typed);
      if (interval.toSeconds() < 1) {
        throw new IllegalArgumentException("give an interval of at least 1s");
      }
      return after -> after.plus(interval);
    }
    List<LocalTime> times = Arrays.stream(typed.split(",")).map(Timetable::timeOfDay).toList();
    ZoneId zone = zones.get();
    return after -> {
      LocalDate today = LocalDate.ofInstant(after, zone);
      return today
          .datesUntil(today.plusDays(3))
          .flatMap(day -> times.stream().map(time -> day.atTime(time).atZone(zone).toInstant()))
          .filter(after::isBefore)
          .min(Comparator.naturalOrder())
          .orElseThrow();
    };
  }

  private static LocalTime timeOfDay(String typed) {
    try {
      return LocalTime.parse(typed.strip(), DateTimeFormatter.ofPattern("H:mm"));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "give an interval such as 30s, or times such as 08:00,20:00", e);
    }
  }
}
