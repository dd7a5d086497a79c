package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.message.Transliteration;
import org.textspool.util.BadInputException;
import org.textspool.util.Durations;
import org.textspool.util.Printable;

/** The fields that all formats share. */
public final class Values {
  private static final int LONGEST_SENDER = 40;
  private static final int LONGEST_KEY = 1000;

  /** Not all of Unicode's normal form, which would also swap the characters of some names. */
  private static final Pattern DECOMPOSED =
      Pattern.compile("\\P{M}[\\u0300-\\u033F\\u3099\\u309A]+|[\\u1100-\\u11FF]+");

  private Values() {}

  /** What a message says. */
  static String wording(String text) throws BadInputException {
    return composed(text(text));
  }

  /**
   * Joins a letter and its combining accent, as a Mac may save them, into the one that GSM-7 has.
   */
  private static String composed(String text) {
    return Normalizer.isNormalized(text, Normalizer.Form.NFC)
        ? text
        : DECOMPOSED
            .matcher(text)
            .replaceAll(
                letter ->
                    Matcher.quoteReplacement(
                        Normalizer.normalize(letter.group(), Normalizer.Form.NFC)));
  }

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
    return ref(typed.strip());
  }

  static String ref(String typed) throws BadInputException {
    if (typed.length() > LONGEST_KEY) {
      throw new BadInputException("it is over " + LONGEST_KEY + " characters: shorten it");
    }
    return text(typed);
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

  static Duration life(String typed) throws BadInputException {
    Duration life;
    try {
      life = Durations.parse(typed);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(quoted(typed) + " is no length of time: " + e.getMessage());
    }
    if (life.isZero()) {
      throw new BadInputException("it would expire at once: give a time such as 10m");
    }
    return life;
  }

  static ZoneId zone(String typed) throws BadInputException {
    return zoneIfAny(typed)
        .orElseThrow(
            () ->
                new BadInputException(
                    quoted(typed) + " is no time zone: give a name such as America/Chicago"));
  }

  static Optional<ZoneId> zoneIfAny(String typed) {
    try {
      return Optional.of(ZoneId.of(typed.strip()));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  static Transliteration transliteration(String typed) throws BadInputException {
    Transliteration level = Transliteration.labelled(typed.strip());
    if (level == null) {
      throw new BadInputException(quoted(typed) + " is none of off, punctuation and all");
    }
    return level;
  }
}
