package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/**
 * Reads a time as people write it: a day, a time of day and an offset, as in {@code tomorrow
 * 09:00}, {@code 27/12/2026 9am} or {@code 2027-03-28 08:00:00+01}.
 *
 * @param zone for a time without an offset, which is refused if this is null
 * @param order null to refuse a date whose day and month could be swapped
 * @param now null where the text is read at no fixed moment, as a file's is, so that {@code
 *     tomorrow} and a bare time of day are refused
 */
public record TypedTime(@Nullable ZoneId zone, @Nullable DateOrder order, @Nullable Instant now) {
  /** Whether 01/02/2027 begins with the day or with the month. */
  public enum DateOrder {
    DMY,
    MDY
  }

  private static final String DAY =
      "(?<word>yesterday|today|tomorrow)|(?<a>\\d{1,4})(?<mark>[-/.])(?<b>\\d{1,2})\\k<mark>(?<c>\\d{1,4})";

  /** 0.25 is no time with a dot, but a spreadsheet's quarter of a day. */
  private static final String TIME_OF_DAY =
      "(?!0\\.)(?<hour>\\d{1,2})(?=[:.]| ?[ap])"
          + "(?:[:.](?<minute>\\d\\d)(?:[:.](?<second>\\d\\d)(?<fraction>\\.\\d{1,9})?)?)?(?:"
          + " ?(?<half>[ap])\\.? ?m\\.?| uhr| ?h)?(?:"
          + " ?(?<offset>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?))?";

  private static final Pattern FORM =
      Pattern.compile("(?:(?:" + DAY + ")(?:t|,? (?:at |um |à )?|$))?(?:" + TIME_OF_DAY + ")?");
  private static final Pattern BLANKS = Pattern.compile("\\h+");
  private static final Pattern WORD = Pattern.compile("\\p{L}{3}");

  /** For a file, which must mean the same whenever it is read. */
  public static TypedTime inFile(@Nullable ZoneId zone) {
    return new TypedTime(zone, null, null);
  }

  /** A time to act at. It needs a time of day; alone, that means its next occurrence. */
  public Instant moment(String typed) throws BadInputException {
    return read(typed, false);
  }

  /**
   * The edge of a period that is looked back on. A day alone means its start, and a time of day
   * alone its last occurrence.
   */
  public Instant since(String typed) throws BadInputException {
    return read(typed, true);
  }

  private Instant read(String typed, boolean back) throws BadInputException {
    String tidy = BLANKS.matcher(typed).replaceAll(" ").strip();
    String lower = tidy.toLowerCase(Locale.ROOT);
    Matcher parts = FORM.matcher(lower);
    try {
      if (tidy.equalsIgnoreCase("now")) {
        return present();
      }
      if (!parts.matches() && WORD.matcher(lower).find()) {
        parts.reset(NamedDates.inFigures(lower));
      }
      return !tidy.isEmpty() && parts.matches() ? of(parts, back) : iso(tidy);
    } catch (DateTimeException e) {
      throw new BadInputException(
          quoted(typed)
              + " is no ISO 8601 time: write it like 2027-03-01T09:00:00+01:00"
              + (now == null ? "" : ", 2027-03-01 09:00 or tomorrow 09:00"));
    } catch (BadInputException e) {
      throw new BadInputException(quoted(typed) + " " + e.reason());
    }
  }

  /** The rarer forms of the standard, such as one with a zone's name in brackets. */
  private Instant iso(String text) throws BadInputException {
    TemporalAccessor read =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            text.replace(' ', 'T'), Instant::from, LocalDateTime::from);
    if (!Character.isDigit(text.charAt(0))) {
      throw new BadInputException("is out of range: give a year of four digits");
    }
    return read instanceof LocalDateTime local
        ? local.atZone(zoneOf(null)).toInstant()
        : Instant.from(read);
  }

  private Instant of(Matcher parts, boolean back) throws BadInputException {
    LocalDate date = parts.group("a") == null ? null : date(parts);
    if (parts.group("hour") == null && !back) {
      throw new BadInputException("has no time of day: add one, such as 09:00");
    }
    LocalTime time = parts.group("hour") == null ? LocalTime.MIDNIGHT : timeOfDay(parts);
    if (date != null) {
      return ZonedDateTime.of(date, time, zoneOf(parts.group("offset"))).toInstant();
    }
    Instant present = present();
    ZoneId place = zoneOf(parts.group("offset"));
    LocalDate today = LocalDate.ofInstant(present, place);
    String word = parts.group("word");
    int days;
    if (word != null) {
      days = List.of("yesterday", "today", "tomorrow").indexOf(word) - 1;
    } else {
      Instant todays = ZonedDateTime.of(today, time, place).toInstant();
      // Within its own minute, 09:00 is still now: a job that starts at nine must not wait a day.
      days =
          back
              ? (todays.isAfter(present) ? -1 : 0)
              : (todays.plusSeconds(60).isAfter(present) ? 0 : 1);
    }
    return ZonedDateTime.of(today.plusDays(days), time, place).toInstant();
  }

  private LocalDate date(Matcher parts) throws BadInputException {
    int a = number(parts, "a");
    int b = number(parts, "b");
    int c = number(parts, "c");
    if (parts.group("a").length() == 4) {
      return existing(a, b, c);
    }
    boolean shortYear = parts.group("c").length() == 2 && now != null;
    if (parts.group("c").length() != 4 && !shortYear) {
      throw new BadInputException("could be read in several ways: give a year of four digits");
    }
    // Even 27/12 needs the order: taking it would let a job work until the first of the month.
    if (order == null) {
      throw new BadInputException(
          "could have the day or the month first: write it like 2027-03-01"
              + (now == null ? "" : ", or give enqueue --date-order dmy or mdy"));
    }
    LocalDate date = order == DateOrder.DMY ? existing(c, b, a) : existing(c, a, b);
    // 27-03-04 may have the year first, and as a day in 2004 it would be sent at once.
    if (shortYear && date.plusYears(1).isBefore(LocalDate.ofInstant(present(), ZoneOffset.UTC))) {
      throw new BadInputException("would be in " + date.getYear() + ": give a year of four digits");
    }
    return date;
  }

  static LocalDate existing(int year, int month, int day) throws BadInputException {
    try {
      return LocalDate.of(year < 100 ? 2000 + year : year, month, day);
    } catch (DateTimeException e) {
      throw new BadInputException(
          "would be day %d of month %d, which does not exist: correct it".formatted(day, month));
    }
  }

  private static LocalTime timeOfDay(Matcher parts) {
    int hour = number(parts, "hour");
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("no hour of half a day");
      }
      hour = hour % 12 + (half.equals("p") ? 12 : 0);
    }
    String fraction = parts.group("fraction");
    int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(1, 10));
    return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), nanos);
  }

  private ZoneId zoneOf(@Nullable String offset) throws BadInputException {
    if (offset != null) {
      return ZoneId.of(offset.toUpperCase(Locale.ROOT));
    }
    if (zone == null) {
      throw new BadInputException(
          "has no time zone: add Z or an offset such as +01:00, or set time-zone");
    }
    return zone;
  }

  private Instant present() throws BadInputException {
    if (now == null) {
      throw new BadInputException(
          "would change with the day on which the file is read: write the date, like"
              + " 2027-03-01T09:00:00+01:00, or use enqueue");
    }
    return now;
  }

  private static int number(Matcher parts, String name) {
    String digits = parts.group(name);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
