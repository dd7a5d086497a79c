package org.textspool.policy;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.textspool.message.Priority;

/** The part of each day, by a place's wall clock, in which people are not to be disturbed. */
public final class QuietHours {
  private record Span(Instant from, Instant until) {}

  private final LocalTime start;
  private final LocalTime end;
  private final ZoneId zone;
  private final boolean highPasses;
  private volatile Span latest = new Span(Instant.MIN, Instant.MIN);

  /** Both times are whole minutes, and they differ. */
  public QuietHours(LocalTime start, LocalTime end, ZoneId zone, boolean highPasses) {
    this.start = start;
    this.end = end;
    this.zone = zone;
    this.highPasses = highPasses;
  }

  /** The first moment from the given one on at which a message of this priority may go. */
  public Instant nextOpening(Instant from, Priority priority) {
    if ((highPasses && priority == Priority.HIGH) || !isQuiet(from)) {
      return from;
    }
    Span known = latest;
    if (!from.isBefore(known.from()) && from.isBefore(known.until())) {
      return known.until();
    }
    // Stepping reads the wall clock as a person would, also where it skips or repeats an hour.
    Instant opening = from.truncatedTo(ChronoUnit.MINUTES);
    while (isQuiet(opening)) {
      opening = opening.plusSeconds(60);
    }
    latest = new Span(from, opening);
    return opening;
  }

  private boolean isQuiet(Instant moment) {
    LocalTime time = LocalTime.ofInstant(moment, zone);
    boolean begun = !time.isBefore(start);
    boolean ended = !time.isBefore(end);
    return start.isBefore(end) ? begun && !ended : begun || !ended;
  }
}
