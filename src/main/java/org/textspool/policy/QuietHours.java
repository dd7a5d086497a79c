package org.textspool.policy;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.textspool.message.Priority;
import org.textspool.store.MessageRow;

/** The part of each day, by a place's wall clock, in which people are not to be disturbed. */
public final class QuietHours {
  private static final Duration LONGEST_WAIT = Duration.ofDays(2);

  /** From any moment in it, the next opening is the one given. */
  private record Span(Instant from, Instant until, Instant opening) {}

  private final LocalTime start;
  private final LocalTime end;
  private final List<ZoneId> home;
  private final boolean highPasses;
  private final boolean byRecipient;
  private final Map<List<ZoneId>, Span> latest = new ConcurrentHashMap<>();

  /**
   * Both times are whole minutes, and they differ.
   *
   * @param byRecipient the zone then serves only for those whose own is unknown
   */
  public QuietHours(
      LocalTime start, LocalTime end, ZoneId zone, boolean highPasses, boolean byRecipient) {
    this.start = start;
    this.end = end;
    this.home = List.of(zone);
    this.highPasses = highPasses;
    this.byRecipient = byRecipient;
  }

  boolean isByRecipient() {
    return byRecipient;
  }

  /** The first moment from the given one on at which any message of this priority may go. */
  public Instant nextOpening(Instant from, Priority priority) {
    return byRecipient || passes(priority) ? from : nextOpening(from, home);
  }

  /** The same for one message. */
  public Instant nextOpening(Instant from, MessageRow.Facts message) {
    String to = message.recipient();
    if (!byRecipient || to == null || passes(message.priority())) {
      return nextOpening(from, message.priority());
    }
    List<ZoneId> zones = message.zone() == null ? NumberZones.of(to) : List.of(message.zone());
    return nextOpening(from, zones.isEmpty() ? home : zones);
  }

  /** All that {@link #nextOpening} depends on. */
  String describe() {
    return start + "-" + end + home + highPasses;
  }

  private boolean passes(Priority priority) {
    return highPasses && priority == Priority.HIGH;
  }

  private Instant nextOpening(Instant from, List<ZoneId> zones) {
    Span known = latest.get(zones);
    if (known == null || from.isBefore(known.from()) || !from.isBefore(known.until())) {
      Instant minute = from.truncatedTo(ChronoUnit.MINUTES);
      Instant opening = search(minute, zones);
      known = new Span(minute, opening.equals(minute) ? minute.plusSeconds(60) : opening, opening);
      latest.put(zones, known);
    }
    return known.opening().isAfter(from) ? known.opening() : from;
  }

  /** Stepping reads the wall clock as a person would, also where it skips or repeats an hour. */
  private Instant search(Instant from, List<ZoneId> zones) {
    Instant best = from;
    int fewest = Integer.MAX_VALUE;
    Instant last = from.plus(LONGEST_WAIT);
    // Zones may be so far apart that they are never all awake. Most of them must then do.
    for (Instant at = from; fewest > 0 && at.isBefore(last); at = at.plusSeconds(60)) {
      int asleep = 0;
      for (ZoneId zone : zones) {
        asleep += isQuiet(LocalTime.ofInstant(at, zone)) ? 1 : 0;
      }
      if (asleep < fewest) {
        fewest = asleep;
        best = at;
      }
    }
    return best;
  }

  private boolean isQuiet(LocalTime time) {
    boolean begun = !time.isBefore(start);
    boolean ended = !time.isBefore(end);
    return start.isBefore(end) ? begun && !ended : begun || !ended;
  }
}
