package org.textspool.message;

import java.util.ArrayList;
import java.util.List;

/**
 * How a text is cut into SMS parts, by the rules of GSM 03.38.
 *
 * @param unicode some character is outside the GSM alphabet, which makes the whole text UCS-2
 */
public record Segments(boolean unicode, List<String> parts) {
  private static final String BASIC_BEYOND_ASCII = "¡£¤¥§¿ÄÅÆÇÉÑÖØÜßàäåæèéìñòöøùüΓΔΘΛΞΠΣΦΨΩ";
  private static final String EXTENSION = "\f[\\]^{|}~€";

  public static Segments of(String text) {
    boolean unicode = !isAllGsm(text);
    if (units(text, unicode) <= (unicode ? 70 : 160)) {
      return new Segments(unicode, List.of(text));
    }
    int room = unicode ? 67 : 153;
    List<String> parts = new ArrayList<>();
    int start = 0;
    int used = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int width = width(text.codePointAt(at), unicode);
      if (used + width > room) {
        parts.add(text.substring(start, at));
        start = at;
        used = 0;
      }
      used += width;
    }
    parts.add(text.substring(start));
    return new Segments(unicode, List.copyOf(parts));
  }

  public static boolean isGsm(int character) {
    return (character >= ' ' && character <= '~' && character != '`')
        || character == '\n'
        || character == '\r'
        || BASIC_BEYOND_ASCII.indexOf(character) >= 0
        || EXTENSION.indexOf(character) >= 0;
  }

  /** As the history and the API name it. */
  public String encoding() {
    return unicode ? "ucs-2" : "gsm-7";
  }

  public int count() {
    return parts.size();
  }

  /** The septets or 16-bit units that the last part has left. */
  public int room() {
    int capacity = count() == 1 ? (unicode ? 70 : 160) : (unicode ? 67 : 153);
    return capacity - units(parts.get(count() - 1), unicode);
  }

  /** Septets or 16-bit units in each part. */
  public List<Integer> sizes() {
    return parts.stream().map(part -> units(part, unicode)).toList();
  }

  public static boolean isAllGsm(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!isGsm(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static int units(String text, boolean unicode) {
    int units = 0;
    for (int i = 0; i < text.length(); i++) {
      units += width(text.charAt(i), unicode);
    }
    return units;
  }

  private static int width(int character, boolean unicode) {
    if (unicode) {
      return Character.charCount(character);
    }
    return EXTENSION.indexOf(character) >= 0 ? 2 : 1;
  }
}
