package org.textspool.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Removes a message's text from what a gateway says: whole or in part, plain or escaped. It
 * compares word by word, so that neither case nor punctuation nor a cut hides a quotation.
 */
public final class Echo {
  private static final String MASK = "***";
  private static final int LONGEST_READ = 4000;
  private static final int ENOUGH_WORDS = 3;

  /** In a script without blanks, each sign counts as a word. */
  private static final String SIGNS = "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{So}";

  private static final Pattern WORD =
      Pattern.compile("[" + SIGNS + "]|\\p{N}+|[\\p{L}\\p{M}&&[^" + SIGNS + "]]+");

  /** Finds the same in an ASCII text, several times as fast. */
  private static final Pattern ASCII_WORD = Pattern.compile("[0-9]+|[A-Za-z]+");

  private static final Pattern CODE = Pattern.compile("\\p{N}{4,}");
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
  private static final Pattern STATUS = Pattern.compile("HTTP \\d{3}\\b");
  private static final Pattern CUT = Pattern.compile("$|\\.\\.|[\"'…<\\])]");

  /** Gateways use these by themselves, so one or two of them are no quotation. */
  private static final Set<String> ORDINARY =
      Set.of(
          ("a an and are at be been by can for from has have in is it no not of on or please the"
               + " this to too try was with you your accepted access account again authentication"
               + " bad blocked body code content credit denied down err error expired failed"
               + " failure false found id invalid key later limit login long message messages"
               + " missing number ok password phone queued rate recipient refused rejected request"
               + " sender sent server service sms status success text true unauthorized unknown"
               + " user")
              .split(" "));

  private final List<String> words;

  /** Null if the words are the text's own, and not their sketch. */
  private final @Nullable ToLongFunction<String> hash;

  private Echo(List<String> words, @Nullable ToLongFunction<String> hash) {
    this.words = words;
    this.hash = hash;
  }

  public static Echo of(String text) {
    return new Echo(wordsOf(Escapes.decode(text)), null);
  }

  /**
   * Enough of a text to know a quotation by once its file has gone: a byte of each word's hash,
   * which thousands of other words share. A code, and a word of a very short text, gets two.
   */
  public static String sketch(String text, ToLongFunction<String> hash) {
    List<String> words = of(text).words;
    return words.stream()
        .map(word -> sketchOf(word, words.size(), hash))
        .collect(Collectors.joining(" "));
  }

  public static Echo ofSketch(String sketch, ToLongFunction<String> hash) {
    return new Echo(List.of(sketch.split(" ")), hash);
  }

  /** Returns the same words, escapes included, if they quote nothing. */
  public String hideIn(String said) {
    return hide(said, this::isTelling);
  }

  /** Leaves the words that the text and the gateway may have in common by chance. */
  public String hideCertainIn(String said) {
    return hide(said, run -> run.size() >= Math.max(2, Math.min(ENOUGH_WORDS + 1, words.size())));
  }

  private String hide(String said, Predicate<List<String>> isQuotation) {
    String start = said.substring(0, Math.min(said.length(), LONGEST_READ));
    String plain = Escapes.decode(start);
    Matcher status = STATUS.matcher(plain);
    int from = status.lookingAt() ? status.end() : 0;
    List<MatchResult> places = wordsIn(plain).region(from, plain.length()).results().toList();
    List<String> found = new ArrayList<>();
    List<String> compared = new ArrayList<>();
    for (MatchResult place : places) {
      String word = fold(place.group());
      found.add(word);
      compared.add(hash == null ? completed(word) : sketchOf(word, words.size(), hash));
    }
    StringBuilder clean = new StringBuilder();
    int copied = 0;
    int at = 0;
    while (at < found.size()) {
      int end = at + longestRun(compared.subList(at, found.size()));
      if (end > at && isQuotation.test(found.subList(at, end))) {
        boolean cutInAWord =
            end < found.size() && isCutOff(plain, places.get(end - 1), places.get(end));
        end += cutInAWord ? 1 : 0;
        clean.append(plain, copied, places.get(at).start()).append(MASK);
        copied = places.get(end - 1).end();
        at = end;
      } else {
        at++;
      }
    }
    return copied == 0 ? start : clean.append(plain, copied, plain.length()).toString();
  }

  /** The text's word of which this is the start, or the code of which it is a piece. */
  private String completed(String piece) {
    if (piece.length() < 4 || ORDINARY.contains(piece) || words.contains(piece)) {
      return piece;
    }
    boolean isCode = CODE.matcher(piece).matches();
    return words.stream()
        .filter(word -> isCode ? word.contains(piece) : word.startsWith(piece))
        .findFirst()
        .orElse(piece);
  }

  /** Whether the word after a quotation may be the piece of one at which that was cut. */
  private static boolean isCutOff(String plain, MatchResult last, MatchResult next) {
    return plain.substring(last.end(), next.start()).matches("[,:.]?[ +-]?")
        && CUT.matcher(plain).region(next.end(), plain.length()).lookingAt();
  }

  /** How many of the first words follow each other in the text too. */
  private int longestRun(List<String> said) {
    int longest = 0;
    for (int from = 0; from < words.size(); from++) {
      int length = 0;
      int most = Math.min(said.size(), words.size() - from);
      while (length < most && words.get(from + length).equals(said.get(length))) {
        length++;
      }
      longest = Math.max(longest, length);
    }
    return longest;
  }

  private boolean isTelling(List<String> run) {
    if (run.size() >= Math.min(ENOUGH_WORDS, words.size())
        || run.stream().anyMatch(CODE.asMatchPredicate())) {
      return true;
    }
    String rare =
        run.stream().filter(word -> !ORDINARY.contains(word)).collect(Collectors.joining());
    // In a sketch, so few words match by chance.
    return hash == null && rare.getBytes(UTF_8).length >= (rare.matches("\\d*") ? 4 : 3);
  }

  private static String sketchOf(String word, int words, ToLongFunction<String> hash) {
    boolean wide = words < ENOUGH_WORDS || CODE.matcher(word).matches();
    return HexFormat.of().toHexDigits(hash.applyAsLong(word), wide ? 4 : 2);
  }

  private static List<String> wordsOf(String text) {
    return wordsIn(text).results().map(word -> fold(word.group())).toList();
  }

  private static Matcher wordsIn(String text) {
    return (isAscii(text) ? ASCII_WORD : WORD).matcher(text);
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  private static String fold(String word) {
    return isAscii(word)
        ? word.toLowerCase(Locale.ROOT)
        : ACCENTS
            .matcher(Normalizer.normalize(word, Normalizer.Form.NFD))
            .replaceAll("")
            .toLowerCase(Locale.ROOT);
  }
}
