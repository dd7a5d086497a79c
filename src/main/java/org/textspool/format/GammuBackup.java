package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** Gammu's {@code OUT*.smsbackup}: an INI file with a section for each part of the message. */
record GammuBackup(Numbers numbers) {
  private static final String CURE = "write it again with gammu-smsd-inject TEXT";

  /** The header that joins parts, with a reference of one byte or two; then count and number. */
  private static final Pattern JOINING =
      Pattern.compile(
          "(?i)(?:050003\\p{XDigit}{2}|060804\\p{XDigit}{4})(\\p{XDigit}{2})(\\p{XDigit}{2})");

  Message read(String name, byte[] content) throws BadInputException {
    List<Map<String, String>> parts = sections(content);
    if (parts.isEmpty()) {
      throw new BadInputException("there is no [SMSBackup000] section: " + CURE);
    }
    Recipient to = recipient(parts.get(0));
    SortedMap<Integer, String> hexByPlace = new TreeMap<>();
    for (Map<String, String> part : parts) {
      if (!recipient(part).equals(to)
          || hexByPlace.put(place(part, parts.size()), hex(part)) != null) {
        throw new BadInputException("the file holds several messages: give each its own file");
      }
    }
    // Joined before decoding, because Gammu may cut an emoji in two.
    String text = unhex(String.join("", hexByPlace.values()));
    boolean flash = "0".equals(parts.get(0).get("class"));
    return Message.of(to, Values.wording(text), null, flash, GammuText.schedule(name));
  }

  /** All values that matter are ASCII; the comments are in the writer's locale. */
  private static List<Map<String, String>> sections(byte[] content) throws BadInputException {
    List<Map<String, String>> sections = new ArrayList<>();
    Map<String, String> section = new HashMap<>();
    for (String line :
        Decoding.file(content, ISO_8859_1, CURE).lines().map(String::strip).toList()) {
      String[] pair = line.split("=", 2);
      if (line.startsWith("[")) {
        section = new HashMap<>();
        if (line.toLowerCase(Locale.ROOT).startsWith("[smsbackup")) {
          sections.add(section);
        }
      } else if (pair.length == 2) {
        section.put(pair[0].strip().toLowerCase(Locale.ROOT), pair[1].replace("\"", "").strip());
      }
    }
    return sections;
  }

  private Recipient recipient(Map<String, String> part) throws BadInputException {
    String number = part.get("number");
    try {
      return numbers.parse(number == null ? unhex(part.getOrDefault("numberunicode", "")) : number);
    } catch (BadInputException e) {
      throw e.at("Number");
    }
  }

  private static int place(Map<String, String> part, int found) throws BadInputException {
    String header = part.getOrDefault("udh", "");
    if (header.isEmpty()) {
      return 1;
    }
    Matcher joining = JOINING.matcher(header);
    if (!joining.matches()) {
      throw new BadInputException("UDH: this is a special message, not plain text; " + CURE);
    }
    int count = Integer.parseInt(joining.group(1), 16);
    int place = Integer.parseInt(joining.group(2), 16);
    if (count != found || place < 1 || place > count) {
      throw new BadInputException(
          "UDH: the text has %d parts, and the file %d; %s".formatted(count, found, CURE));
    }
    return place;
  }

  private static String hex(Map<String, String> part) throws BadInputException {
    if (!part.getOrDefault("coding", "").matches("(?i)(default|unicode).*")) {
      throw new BadInputException("Coding: the message is binary, not text; " + CURE);
    }
    List<String> keys =
        part.keySet().stream().filter(key -> key.matches("text[0-9]{2}")).sorted().toList();
    StringBuilder hex = new StringBuilder();
    for (int i = 0; i < keys.size(); i++) {
      if (Integer.parseInt(keys.get(i).substring("text".length())) != i) {
        throw new BadInputException("a Text line is missing: " + CURE);
      }
      hex.append(part.get(keys.get(i)));
    }
    return hex.toString();
  }

  private static String unhex(String hex) throws BadInputException {
    try {
      return Decoding.strictly(HexFormat.of().parseHex(hex), UTF_16BE, CURE);
    } catch (IllegalArgumentException e) {
      throw new BadInputException("a value is not hexadecimal: " + CURE);
    }
  }
}
