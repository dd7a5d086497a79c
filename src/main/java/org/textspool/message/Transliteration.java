package org.textspool.message;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which characters outside the GSM alphabet may give way to their nearest inside it. */
public enum Transliteration {
  OFF,
  /** Curly quotes, dashes, special blanks and the like. No word is spelt differently. */
  PUNCTUATION,
  /** Latin letters too: they lose the accents that the GSM alphabet lacks. */
  ALL;

  private static final Map<Integer, String> MARKS =
      table(
          "‘’‚‛′`´ʼ‹›", "'",
          "“”„‟″«»", "\"",
          "‐‑‒–—―−•·", "-",
          "…", "...",
          "×", "x",
          "⁄", "/",
          "\t\u00A0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000", " ",
          "\u2028\u2029", "\n",
          "\u00AD\u200B\u200E\u200F\u2060\uFEFF", "");

  /** Those that Unicode does not take apart into a letter and an accent. */
  private static final Map<Integer, String> LETTERS =
      table(
          "ł", "l", "Ł", "L", "đð", "d", "ĐÐ", "D", "ı", "i", "œ", "oe", "Œ", "OE", "þ", "th", "Þ",
          "Th", "ħ", "h", "Ħ", "H", "ẞ", "SS", "ĳ", "ij", "Ĳ", "IJ", "º", "o", "ª", "a");

  /** Characters with no stand-in stay as they are. */
  public String applyTo(String text) {
    if (this == OFF || text.chars().allMatch(Segments::isGsm)) {
      return text;
    }
    StringBuilder plain = new StringBuilder(text.length());
    Normalizer.normalize(text, Normalizer.Form.NFC)
        .codePoints()
        .forEach(character -> plain.append(standIn(character)));
    return plain.toString();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Null if none has this label. */
  public static @Nullable Transliteration labelled(String label) {
    return Arrays.stream(values())
        .filter(each -> each.name().equalsIgnoreCase(label))
        .findFirst()
        .orElse(null);
  }

  private String standIn(int character) {
    String same = Character.toString(character);
    if (Segments.isGsm(character)) {
      return same;
    }
    if (this == PUNCTUATION
        || Character.UnicodeScript.of(character) != Character.UnicodeScript.LATIN) {
      return MARKS.getOrDefault(character, same);
    }
    char base = Normalizer.normalize(same, Normalizer.Form.NFD).charAt(0);
    return LETTERS.getOrDefault(character, Segments.isGsm(base) ? String.valueOf(base) : same);
  }

  /** Takes pairs: some characters, and what stands in for each of them. */
  private static Map<Integer, String> table(String... pairs) {
    Map<Integer, String> table = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      for (int character : pairs[i].codePoints().toArray()) {
        table.put(character, pairs[i + 1]);
      }
    }
    return Map.copyOf(table);
  }
}
