package org.textspool.message;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The changes that make a text fit. The same changes always give the same text, so they are all
 * that a later attempt needs to know.
 *
 * @param cutTo the number of segments that the text is cut to, or 0 if it is whole
 */
public record TextFit(Transliteration transliteration, int cutTo) {
  public static final TextFit NONE = new TextFit(Transliteration.OFF, 0);

  private static final String ELLIPSIS = "...";
  private static final int MOST_IN_A_SEGMENT = 160;

  /** As a reader sees one: a letter with its accents, a flag, a joined emoji. */
  private static final Pattern CHARACTER = Pattern.compile("\\X");

  /** Replaces characters only if that brings the whole text into GSM-7 and saves a segment. */
  public static TextFit saving(String text, Transliteration allowed) {
    String plain = allowed.applyTo(text);
    if (plain.equals(text) || plain.isBlank()) {
      return NONE;
    }
    Segments after = Segments.of(plain);
    return !after.unicode() && after.count() < Segments.of(text).count()
        ? new TextFit(allowed, 0)
        : NONE;
  }

  public TextFit withCutTo(int segments) {
    return new TextFit(transliteration, segments);
  }

  /** Writes only what acted. */
  public void writeTo(JsonGenerator json) {
    if (transliteration != Transliteration.OFF) {
      json.write("transliterated", transliteration.label());
    }
    if (cutTo > 0) {
      json.write("cut", true).write("cutTo", cutTo);
    }
  }

  public static TextFit from(JsonObject json) {
    return new TextFit(
        requireNonNullElse(
            Transliteration.labelled(json.getString("transliterated", "")), Transliteration.OFF),
        Math.max(0, json.getInt("cutTo", 0)));
  }

  public String applyTo(String text) {
    String plain = transliteration.applyTo(text);
    return cutTo == 0 ? plain : cut(plain);
  }

  /** A longer start never takes fewer segments, so the longest that fits is found by halving. */
  private String cut(String text) {
    int[] ends =
        CHARACTER
            .matcher(text)
            .results()
            .mapToInt(MatchResult::end)
            .takeWhile(end -> end <= cutTo * MOST_IN_A_SEGMENT)
            .toArray();
    String best = ELLIPSIS;
    int low = 0;
    int high = ends.length - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      String shorter = text.substring(0, ends[middle]).stripTrailing() + ELLIPSIS;
      if (Segments.of(shorter).count() <= cutTo) {
        best = shorter;
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return best;
  }
}
