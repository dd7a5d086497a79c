package org.textspool.format;

import static java.util.Objects.requireNonNullElse;
import static org.textspool.util.BadInputException.quoted;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.message.Segments;
import org.textspool.util.BadInputException;

/** The values of smstools' headers. Null stands for one that smstools would pass over. */
final class HeaderValues {
  private static final Pattern TRUE = Pattern.compile("(?is)([1yt]|on).*");
  private static final Pattern NOT_HIGH = Pattern.compile("(?i)normal|no?|f|false|off|0");
  private static final Pattern VALIDITY =
      Pattern.compile("(?i)([0-9]{1,4})?\\s*(?:(min|hour|day|week|month|year)(?:ute)?s?)?");
  private static final Pattern SENDING_NUMBER = Pattern.compile("\\+?[0-9]{2,15}");
  private static final Pattern NUMBER_DECORATION = Pattern.compile("[ ().-]");
  private static final Pattern SENDING_NAME = Pattern.compile("[^@<>\\p{Cc}]{1,11}");

  /** Twilio takes the id of a messaging service in the sender's place. */
  private static final Pattern SENDING_SERVICE = Pattern.compile("MG\\p{XDigit}{32}");

  private HeaderValues() {}

  /** smstools goes by the first letter, and takes every other word for no. */
  static boolean truth(String typed) {
    return TRUE.matcher(typed).matches();
  }

  static @Nullable Priority priority(String typed) {
    if (typed.equalsIgnoreCase("high") || truth(typed)) {
      return Priority.HIGH;
    }
    if (typed.equalsIgnoreCase("low")) {
      return Priority.LOW;
    }
    return NOT_HIGH.matcher(typed).matches() ? Priority.NORMAL : null;
  }

  /** smstools does not use the header, so its producers put anything there. */
  static @Nullable String sender(String typed) {
    String number = NUMBER_DECORATION.matcher(typed).replaceAll("");
    if (SENDING_NUMBER.matcher(number).matches()) {
      return number;
    }
    boolean name = SENDING_NAME.matcher(typed).matches() && typed.chars().allMatch(Segments::isGsm);
    return name || SENDING_SERVICE.matcher(typed).matches() ? typed : null;
  }

  /** Whether a data coding scheme of GSM 03.38 asks for class 0. */
  static boolean isFlashScheme(String hex) throws BadInputException {
    return switch (hex.toUpperCase(Locale.ROOT)) {
      case "10", "18", "F0" -> true;
      case "00", "08", "11", "19", "F1" -> false;
      default -> throw new BadInputException(quoted(hex) + " is not plain text: remove the header");
    };
  }

  static @Nullable Duration validity(String typed) {
    Matcher read = VALIDITY.matcher(typed);
    if (!read.matches()) {
      return null;
    }
    long count = Integer.parseInt(requireNonNullElse(read.group(1), "1"));
    String unit = count == 0 ? "code" : requireNonNullElse(read.group(2), "code");
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "min" -> Duration.ofMinutes(count);
      case "hour" -> Duration.ofHours(count);
      case "day" -> Duration.ofDays(count);
      case "week" -> Duration.ofDays(7 * count);
      case "month" -> Duration.ofDays(30 * count);
      case "year" -> Duration.ofDays(365 * count);
      default -> count > 255 ? null : relativeValidity(count);
    };
  }

  /** The one-byte code of GSM 03.40. */
  private static Duration relativeValidity(long code) {
    if (code <= 143) {
      return Duration.ofMinutes((code + 1) * 5);
    }
    if (code <= 167) {
      return Duration.ofHours(12).plusMinutes((code - 143) * 30);
    }
    return Duration.ofDays(code <= 196 ? code - 166 : 7 * (code - 192));
  }
}
