package org.textspool.util;

import java.util.function.IntPredicate;

/** Makes text from a file or a gateway safe to put on one line of a terminal or a log. */
public final class Printable {
  private static final String FILLERS =
      "\u034F\u115F\u1160\u17B4\u17B5\u180B\u180C\u180D\u2800\u3164\uFFA0";

  private Printable() {}

  /** Spells out control characters, line breaks and direction overrides as escapes. */
  public static String line(String text) {
    return escape(text, Printable::actsOnDisplay);
  }

  /** As {@link #line(String)}, cut after {@code limit} characters. */
  public static String line(String text, int limit) {
    return line(cut(text, limit));
  }

  /**
   * As {@link #line(String, int)}, and also spells out what cannot be seen or looks like a plain
   * blank. For a value that is at fault; it would take a joined emoji apart.
   */
  public static String revealed(String text, int limit) {
    return escape(
        cut(text, limit),
        c -> actsOnDisplay(c) || isInvisible(c) || (c != ' ' && Character.isSpaceChar(c)));
  }

  /** Format characters, variation selectors and fillers, which text picks up when it is pasted. */
  public static boolean isInvisible(int c) {
    return Character.getType(c) == Character.FORMAT
        || (c >= 0xFE00 && c <= 0xFE0F)
        || (c >= 0xE0100 && c <= 0xE01EF)
        || FILLERS.indexOf(c) >= 0;
  }

  private static String cut(String text, int limit) {
    return text.codePointCount(0, text.length()) <= limit
        ? text
        : text.substring(0, text.offsetByCodePoints(0, limit)) + "...";
  }

  private static String escape(String text, IntPredicate hidden) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      if (c == '\n') {
        safe.append("\\n");
      } else if (hidden.test(c)) {
        for (char unit : Character.toChars(c)) {
          safe.append(String.format("\\u%04X", (int) unit));
        }
      } else {
        safe.appendCodePoint(c);
      }
      at += Character.charCount(c);
    }
    return safe.toString();
  }

  private static boolean actsOnDisplay(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
