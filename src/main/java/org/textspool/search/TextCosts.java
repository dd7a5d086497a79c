package org.textspool.search;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.message.TextFit;
import org.textspool.message.Transliteration;

/** Adds up what texts cost, and what makes them cost more. */
public final class TextCosts {
  private static final int MOST_CHARACTERS = 20;

  private final Map<Integer, Long> forcing = new HashMap<>();
  private long messages;
  private long segments;
  private long unicode;
  private long cut;
  private long transliterated;
  private long savedByPunctuation;
  private long savedByAll;

  /** A character outside the GSM alphabet, and how many messages have it. */
  public record Costly(String character, String code, long messages) {}

  /**
   * What fitting does to the texts, and could do.
   *
   * @param cut a number of messages, as is {@code transliterated}
   * @param punctuationWouldSave the further segments that this level of transliteration would save
   */
  public record Fitting(
      long cut, long transliterated, long punctuationWouldSave, long allWouldSave) {}

  /** Takes a message as it will go, and returns its segments. */
  int add(Message message) {
    String text = message.text();
    int count = Segments.of(text).count();
    messages++;
    segments += count;
    cut += message.fit().cutTo() > 0 ? 1 : 0;
    transliterated += message.fit().transliteration() == Transliteration.OFF ? 0 : 1;
    int[] costly = text.codePoints().filter(c -> !Segments.isGsm(c)).distinct().toArray();
    if (costly.length > 0) {
      unicode++;
      Arrays.stream(costly).forEach(character -> forcing.merge(character, 1L, Long::sum));
      savedByPunctuation += count - segmentsWith(Transliteration.PUNCTUATION, text);
      savedByAll += count - segmentsWith(Transliteration.ALL, text);
    }
    return count;
  }

  long messages() {
    return messages;
  }

  long segments() {
    return segments;
  }

  long unicode() {
    return unicode;
  }

  Fitting fitting() {
    return new Fitting(cut, transliterated, savedByPunctuation, savedByAll);
  }

  List<Costly> commonest() {
    return forcing.entrySet().stream()
        .sorted(
            Map.Entry.<Integer, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(MOST_CHARACTERS)
        .map(
            found ->
                new Costly(
                    Character.toString(found.getKey()),
                    "U+%04X".formatted(found.getKey()),
                    found.getValue()))
        .toList();
  }

  private static int segmentsWith(Transliteration level, String text) {
    return Segments.of(TextFit.saving(text, level).applyTo(text)).count();
  }
}
