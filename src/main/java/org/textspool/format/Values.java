package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.message.Schedule;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/** The fields that all formats share. */
public final class Values {
  private static final int LONGEST_SENDER = 40;
  private static final int LONGEST_KEY = 1000;
  private static final Pattern BASIC_OFFSET = Pattern.compile("(T[0-9:.]*[+-][0-9]{2})([0-9]{2})$");

  private Values() {}

  public static String text(String text) throws BadInputException {
    if (text.isBlank()) {
      throw new BadInputException("the text is empty: write the message");
    }
    for (int at = 0; at < text.length(); ) {
      int character = text.codePointAt(at);
      if (character == 0 || Character.getType(character) == Character.SURROGATE) {
        throw new BadInputException(
            "the text holds a zero character or half of an emoji: write it again in whole"
                + " characters");
      }
      at += Character.charCount(character);
    }
    return text;
  }

  static String key(String typed) throws BadInputException {
    if (typed.strip().length() > LONGEST_KEY) {
      throw new BadInputException("it is over " + LONGEST_KEY + " characters: shorten it");
    }
    return text(typed.strip());
  }

  /** Null for none. */
  public static @Nullable String sender(@Nullable String typed) throws BadInputException {
    return typed == null || typed.isBlank() ? null : namedSender(typed);
  }

  static String namedSender(String typed) throws BadInputException {
    String sender = typed.strip();
    if (sender.length() > LONGEST_SENDER || !Printable.line(sender).equals(sender)) {
      throw new BadInputException(
          quoted(sender) + " cannot be a sender: give a number or a short name on one line");
    }
    return text(sender);
  }

  public static Priority priority(String typed) throws BadInputException {
    try {
      return Priority.valueOf(typed.strip().toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new BadInputException(quoted(typed) + " is no priority: write high, normal or low");
    }
  }

  public static boolean truth(String typed) throws BadInputException {
    return switch (typed.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0", "" -> false;
      default -> throw new BadInputException(quoted(typed) + " is neither true nor false");
    };
  }

  /**
   * @param zone for a time without an offset, which is refused if this is null
   */
  public static Instant time(String typed, @Nullable ZoneId zone) throws BadInputException {
    String iso = BASIC_OFFSET.matcher(typed.strip().replace(' ', 'T')).replaceFirst("$1:$2");
    TemporalAccessor read;
    try {
      read = DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, Instant::from, LocalDateTime::from);
    } catch (DateTimeException e) {
      throw new BadInputException(
          quoted(typed) + " is no ISO 8601 time: write it like 2027-03-01T09:00:00+01:00");
    }
    if (!Character.isDigit(iso.charAt(0))) {
      throw new BadInputException(quoted(typed) + " is out of range: give a year of four digits");
    }
    if (!(read instanceof LocalDateTime local)) {
      return Instant.from(read);
    }
    if (zone == null) {
      throw new BadInputException(
          quoted(typed) + " has no time zone: add Z or an offset such as +01:00, or set time-zone");
    }
    return local.atZone(zone).toInstant();
  }

  public static Schedule schedule(
      Priority priority, @Nullable Instant sendAt, @Nullable Instant expiresAt)
      throws BadInputException {
    if (sendAt != null && expiresAt != null && !expiresAt.isAfter(sendAt)) {
      throw new BadInputException("it expires before its send time: correct one of the two");
    }
    return new Schedule(priority, sendAt, expiresAt, null);
  }
}
