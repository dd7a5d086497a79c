package org.textspool.util;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes times for people.
 *
 * @param zone null where none is set, and in JSON
 */
public record Times(@Nullable ZoneId zone) {
  public static final Times UTC = new Times(null);

  /** ISO 8601 to the second. It always has its offset, so it can be read wherever it is pasted. */
  public String of(Instant moment) {
    Instant second = moment.truncatedTo(ChronoUnit.SECONDS);
    return zone == null
        ? second.toString()
        : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(second.atZone(zone));
  }

  /** As in "08:00", for a moment within a day. With no zone that would mislead, so it is whole. */
  public String timeOfDay(Instant moment) {
    return zone == null
        ? of(moment)
        : LocalTime.ofInstant(moment, zone).truncatedTo(ChronoUnit.MINUTES).toString();
  }
}
