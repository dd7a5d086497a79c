package org.textspool.util;

/** Makes text from a file or a gateway safe to put on one line of a terminal or a log. */
public final class Printable {
  private Printable() {}

  /** Spells out control characters, line breaks and direction overrides as escapes. */
  public static String line(String text) {
    if (text.chars().noneMatch(Printable::actsOnDisplay)) {
      return text;
    }
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n') {
        safe.append("\\n");
      } else if (actsOnDisplay(c)) {
        safe.append(String.format("\\u%04X", (int) c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  /** As {@link #line(String)}, cut after {@code limit} characters. */
  public static String line(String text, int limit) {
    if (text.codePointCount(0, text.length()) <= limit) {
      return line(text);
    }
    return line(text.substring(0, text.offsetByCodePoints(0, limit))) + "...";
  }

  private static boolean actsOnDisplay(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
