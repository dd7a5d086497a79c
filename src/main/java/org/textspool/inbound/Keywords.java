package org.textspool.inbound;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.textspool.settings.ReplyKeys;
import org.textspool.settings.Settings;

/**
 * Reads a reply for a wish to stop or to start. Case, accents, blanks and punctuation do not count.
 * START must be the whole text. Whatever is neither a plain STOP nor plainly none is for a person.
 */
public final class Keywords {
  private static final String STOP = "STOP";
  private static final int MOST_READ = 4000;
  private static final Pattern CLAUSE_END = Pattern.compile("[.,;:!?\\n。，！？،]+|\\s\\p{Pd}+\\s");
  private static final Pattern STRETCHED = Pattern.compile("\\bS+T+OP{3,}\\b|\\bS+T+O{3,}P+\\b");
  private static final Pattern STOP_SIGN = Pattern.compile("[🛑⛔🚫]");

  /** Phones send a reaction as a word and the quoted message. */
  private static final Pattern QUOTED =
      Pattern.compile("(?<=\\S\\s)[“„«\"][^“”»\"]{20,}[“”»\"]\\s*$");

  private final Set<String> stop;
  private final Set<String> start;

  enum Wish {
    NONE,
    START,
    UNCLEAR,
    STOP
  }

  /**
   * @param word for the record, and never a stranger's text
   */
  record Match(Wish wish, String word) {
    static final Match NONE = new Match(Wish.NONE, "");
    static final Match UNCLEAR = new Match(Wish.UNCLEAR, "");
    static final Match STOP = new Match(Wish.STOP, Keywords.STOP);

    /** For a text that cannot be relied on. */
    Match doubted() {
      return wish == Wish.STOP || wish == Wish.UNCLEAR ? UNCLEAR : NONE;
    }
  }

  public Keywords(Settings settings) {
    stop = settings.parsed(ReplyKeys.STOP_WORDS, Keywords::list).orElseThrow();
    start = settings.parsed(ReplyKeys.START_WORDS, Keywords::list).orElseThrow();
    if (!Collections.disjoint(stop, start)) {
      throw settings.wrong(ReplyKeys.START_WORDS, "leave out the words that stop-words has");
    }
  }

  Match in(String reply) {
    String text =
        QUOTED.matcher(reply.substring(0, Math.min(reply.length(), MOST_READ))).replaceFirst("");
    String whole = folded(text);
    if ((start.contains(whole) && !text.contains("?")) || stop.contains(whole)) {
      return new Match(start.contains(whole) ? Wish.START : Wish.STOP, whole);
    } else if (stop.isEmpty()) {
      return Match.NONE;
    } else if (whole.isEmpty()) {
      return STOP_SIGN.matcher(text).find() ? Match.UNCLEAR : Match.NONE;
    }
    return inSentences(text);
  }

  /** In the one spelling under which keywords are compared. */
  public static String folded(String word) {
    return WordList.wordsOf(word).replace(" ", "");
  }

  static boolean isConsent(String keyword) {
    return keyword.equals(STOP) || keyword.equals(Wish.START.name());
  }

  /** What a text says besides its polite words, unless those are all or part of a known keyword. */
  static String keywordIn(String reply, Predicate<String> known) {
    String words = WordList.wordsOf(reply.substring(0, Math.min(reply.length(), MOST_READ)));
    String rest = folded(WordList.POLITE.takenFrom(words));
    return rest.isEmpty() || known.test(folded(words)) ? folded(words) : rest;
  }

  private Match inSentences(String text) {
    String words = wordsOf(text);
    Optional<String> keyword = keywordAmongFillers(words, true);
    if (keyword.isPresent()) {
      return new Match(Wish.STOP, keyword.get());
    }
    List<String> clauses =
        CLAUSE_END.splitAsStream(text).map(this::wordsOf).filter(one -> !one.isEmpty()).toList();
    boolean question = clauses.size() == 1 && text.strip().endsWith("?");
    Match match = inClauses(clauses, question);
    if (match.wish() == Wish.STOP) {
      // An operator who has left out STOP has chosen the only words that count.
      return stop.contains(STOP) ? match : Match.UNCLEAR;
    }
    return WordList.ERRAND.begins(words) || clauses.stream().anyMatch(this::isUnclear)
        ? Match.UNCLEAR
        : Match.NONE;
  }

  private Match inClauses(List<String> clauses, boolean question) {
    String first = clauses.isEmpty() ? "" : clauses.get(0);
    if (first.matches("STOPP?( .*)?") && !WordList.ERRAND.begins(first) && !question) {
      return Match.STOP;
    }
    for (String clause : clauses) {
      Optional<String> keyword = keywordAmongFillers(clause, false);
      if (keyword.isPresent()) {
        return new Match(Wish.STOP, keyword.get());
      } else if (WordList.REQUEST.isIn(clause) && !WordList.HEDGE.isIn(clause)) {
        return new Match(Wish.STOP, "STOP in other words");
      }
    }
    return Match.NONE;
  }

  /**
   * @param alone nothing else was said, to which an everyday word such as CANCEL could refer
   */
  private Optional<String> keywordAmongFillers(String words, boolean alone) {
    List<String> others = new ArrayList<>(List.of(words.split(" ")));
    Optional<String> keyword = others.stream().filter(stop::contains).findFirst();
    boolean plain =
        others.stream()
            .anyMatch(
                word ->
                    WordList.MESSAGES.is(word) || (stop.contains(word) && WordList.PLAIN.is(word)));
    others.removeIf(word -> stop.contains(word) || WordList.POLITE.is(word));
    boolean asks =
        plain
            ? !WordList.HARMLESS.isIn(words)
                && !WordList.STATEMENT.isIn(words)
                && others.stream().allMatch(Keywords::isFiller)
            : alone && others.isEmpty();
    return keyword.filter(word -> asks);
  }

  private boolean isUnclear(String clause) {
    List<String> words = List.of(WordList.HARMLESS.takenFrom(clause).split(" "));
    boolean aboutUs =
        words.stream().anyMatch(WordList.MESSAGES::is)
            || words.stream()
                .allMatch(
                    word -> stop.contains(word) || WordList.POLITE.is(word) || isFiller(word));
    return WordList.UNCLEAR.isIn(clause)
        || WordList.REQUEST.isIn(clause)
        || words.stream()
            .anyMatch(word -> WordList.PLAIN.is(word) || (aboutUs && stop.contains(word)));
  }

  /** With a stop word that was typed in two, such as OPT OUT, as one. */
  private String wordsOf(String text) {
    String words =
        STRETCHED.matcher(WordList.FOOTER.takenFrom(WordList.wordsOf(text))).replaceAll(STOP);
    StringBuilder joined = new StringBuilder();
    String last = "";
    for (String word : words.split(" ", -1)) {
      joined.append(stop.contains(last + word) && !stop.contains(last) ? "" : " ").append(word);
      last = word;
    }
    return joined.toString().strip();
  }

  private static boolean isFiller(String word) {
    return WordList.FILLER.is(word) || WordList.MESSAGES.is(word);
  }

  private static Set<String> list(String typed) {
    if (typed.equalsIgnoreCase("off")) {
      return Set.of();
    }
    Set<String> keywords =
        Arrays.stream(typed.split(","))
            .filter(keyword -> !keyword.isBlank())
            .map(Keywords::folded)
            .collect(Collectors.toSet());
    if (keywords.isEmpty() || keywords.contains("") || typed.contains(";")) {
      throw new IllegalArgumentException("give words with commas between them, or off");
    }
    return keywords;
  }
}
