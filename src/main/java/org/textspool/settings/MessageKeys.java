package org.textspool.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The settings for lists of recipients, and for making a text fit. */
public final class MessageKeys {
  public static final Key CUT =
      Key.toggle("cut", "Cut a text that is over max-segments, and end it in three dots.");
  public static final Key TRANSLITERATE =
      Key.open(
          "transliterate",
          "off|punctuation|all",
          "off",
          "Replace characters outside GSM-7 where that saves a segment.");

  private static final String LIST_PREFIX = "recipients.";

  /** A list's name begins with a letter, and is not a short code. */
  private static final Pattern LIST = Pattern.compile("recipients\\.(?!s[0-9]+$)[a-z][a-z0-9-]*");

  private MessageKeys() {}

  /** The key of a list, if this is such a setting's name. */
  static Optional<Key> listKey(String name) {
    return LIST.matcher(name).matches()
        ? Optional.of(Key.unstored(name, "NUMBER,...", "A list of recipients."))
        : Optional.empty();
  }

  /** Each list's numbers as they were typed, by the list's name. */
  public static Map<String, List<String>> lists(Settings settings) {
    Map<String, List<String>> lists = new TreeMap<>();
    settings
        .withPrefix(LIST_PREFIX)
        .forEach(
            (name, numbers) ->
                lists.put(
                    name,
                    Arrays.stream(numbers.split("[,;\\n]"))
                        .map(String::strip)
                        .filter(number -> !number.isEmpty())
                        .toList()));
    lists.forEach(
        (name, numbers) -> {
          if (numbers.stream()
              .anyMatch(number -> lists.containsKey(number.toLowerCase(Locale.ROOT)))) {
            throw new SettingsException(
                LIST_PREFIX + name + " names a list: give only numbers, with commas between them");
          }
        });
    return lists;
  }
}
