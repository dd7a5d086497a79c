package org.textspool.inbound;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.textspool.settings.ReplyKeys;
import org.textspool.settings.Settings;

/**
 * Finds STOP and START in a reply. Case, accents, blanks and punctuation do not count. The whole
 * text must be the keyword, since "cancel my appointment" is no opt-out; only STOP itself may have
 * more words after it.
 */
public final class Keywords {
  private static final String STOP = "STOP";
  private static final String YES = "YES";
  private static final Pattern UNSEEN = Pattern.compile("[\\p{M}\\p{Cf}]");
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

  private final Set<String> stop;
  private final Set<String> start;

  /** A keyword that was found, in capitals. */
  record Match(String word, boolean stops) {
    /** Whether people also send it with no thought of the list. */
    boolean isOrdinary() {
      return word.equals(YES);
    }
  }

  public Keywords(Settings settings) {
    stop = settings.parsed(ReplyKeys.STOP_WORDS, Keywords::list).orElseThrow();
    start = settings.parsed(ReplyKeys.START_WORDS, Keywords::list).orElseThrow();
    if (!Collections.disjoint(stop, start)) {
      throw settings.wrong(ReplyKeys.START_WORDS, "leave out the words that stop-words has");
    }
  }

  Optional<Match> in(String text) {
    List<String> words = words(text);
    String whole = String.join("", words);
    if (stop.contains(whole) || start.contains(whole)) {
      return Optional.of(new Match(whole, stop.contains(whole)));
    }
    return atStartOf(text);
  }

  /** For a text whose end is unknown. */
  Optional<Match> atStartOf(String text) {
    return words(text).stream()
        .findFirst()
        .filter(first -> first.equals(STOP) && stop.contains(STOP))
        .map(first -> new Match(first, true));
  }

  private static Set<String> list(String typed) {
    if (typed.equalsIgnoreCase("off")) {
      return Set.of();
    }
    Set<String> keywords =
        Arrays.stream(typed.split(","))
            .filter(keyword -> !keyword.isBlank())
            .map(keyword -> String.join("", words(keyword)))
            .collect(Collectors.toSet());
    if (keywords.isEmpty() || keywords.contains("") || typed.contains(";")) {
      throw new IllegalArgumentException("give words with commas between them, or off");
    }
    return keywords;
  }

  private static List<String> words(String text) {
    String plain = UNSEEN.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
    return BETWEEN_WORDS
        .splitAsStream(plain.toUpperCase(Locale.ROOT))
        .filter(word -> !word.isEmpty())
        .toList();
  }
}
