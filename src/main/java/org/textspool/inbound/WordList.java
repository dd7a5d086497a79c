package org.textspool.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of words that {@code wordings.properties} lists and explains. */
enum WordList {
  PLAIN,
  POLITE,
  FILLER,
  MESSAGES,
  REQUEST,
  HEDGE,
  ERRAND,
  STATEMENT,
  HARMLESS,
  UNCLEAR,
  FOOTER;

  private static final Pattern UNSEEN = Pattern.compile("[\\p{M}\\p{Cf}'’`]");
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Map<WordList, Pattern> PATTERNS = load();

  /** In capitals and without accents, with one blank between them and nothing else. */
  static String wordsOf(String text) {
    return BETWEEN_WORDS.matcher(fold(text)).replaceAll(" ").strip();
  }

  boolean is(String word) {
    return matcher(word).matches();
  }

  boolean begins(String words) {
    return matcher(words).lookingAt();
  }

  boolean isIn(String words) {
    return matcher(words).find();
  }

  String takenFrom(String words) {
    return wordsOf(matcher(words).replaceAll(""));
  }

  private Matcher matcher(String words) {
    return requireNonNull(PATTERNS.get(this)).matcher(words);
  }

  private static String fold(String text) {
    return UNSEEN
        .matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
        .replaceAll("")
        .toUpperCase(Locale.ROOT);
  }

  private static Map<WordList, Pattern> load() {
    Properties lists = new Properties();
    try (InputStream file =
        requireNonNull(WordList.class.getResourceAsStream("wordings.properties"))) {
      lists.load(new InputStreamReader(file, UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<WordList, Pattern> patterns = new EnumMap<>(WordList.class);
    for (WordList kind : values()) {
      String list = fold(lists.getProperty(kind.name().toLowerCase(Locale.ROOT)));
      patterns.put(kind, Pattern.compile("(?<![^ ])(?:" + list + ")(?![^ ])"));
    }
    return patterns;
  }
}
