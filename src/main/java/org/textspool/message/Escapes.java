package org.textspool.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.HexFormat;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes the escapes of URLs, JSON and HTML, as far as it takes to know a word again. */
final class Escapes {
  private static final int DEEPEST = 3;
  private static final Pattern ESCAPE =
      Pattern.compile(
          "(?i)((?:%\\p{XDigit}{2})++|\\b(?:00\\p{XDigit}{2}){5,}+\\b)"
              + "|(?:\\\\u|%u)(\\p{XDigit}{4})|&#x(\\p{XDigit}{1,5});|&#(\\d{1,6});"
              + "|&([a-z]{2,8});|\\\\([nrt\"/\\\\])");
  private static final Pattern LETTER =
      Pattern.compile("(.)(?:acute|grave|uml|circ|tilde|cedil|ring|caron)");
  private static final Map<String, String> ENTITIES =
      Map.of(
          "amp", "&", "lt", "<", "gt", ">", "quot", "\"", "apos", "'", "szlig", "ß", "oslash", "ø",
          "aelig", "æ");

  private Escapes() {}

  static String decode(String text) {
    String plain = text;
    for (int depth = 0; depth < DEEPEST && hasAny(plain); depth++) {
      plain = ESCAPE.matcher(plain).replaceAll(escape -> Matcher.quoteReplacement(decode(escape)));
    }
    return plain;
  }

  /** Most texts have none of the signs that an escape begins with, which spares the search. */
  private static boolean hasAny(String text) {
    return (text.contains("%") || text.contains("&") || text.contains("\\") || text.contains("00"))
        && ESCAPE.matcher(text).find();
  }

  private static String decode(MatchResult escape) {
    if (escape.group(1) != null) {
      byte[] bytes = HexFormat.of().parseHex(escape.group(1).replace("%", ""));
      String text = new String(bytes, escape.group(1).startsWith("00") ? UTF_16BE : UTF_8);
      return (text.contains("\uFFFD") && bytes.length < 3 ? new String(bytes, ISO_8859_1) : text)
          .replace("\0", "");
    } else if (escape.group(4) != null) {
      return Character.toString(Integer.parseInt(escape.group(4)));
    } else if (escape.group(5) != null) {
      Matcher letter = LETTER.matcher(escape.group(5));
      return letter.matches() ? letter.group(1) : ENTITIES.getOrDefault(escape.group(5), " ");
    } else if (escape.group(6) != null) {
      return escape.group(6).replaceAll("(?i)[nrt]", " ");
    }
    return Character.toString(
        Integer.parseInt(requireNonNullElse(escape.group(2), escape.group(3)), 16));
  }
}
