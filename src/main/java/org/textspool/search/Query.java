package org.textspool.search;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Numbers;
import org.textspool.util.BadInputException;

/**
 * What a person typed to find messages by: an id, a file's name, a part of a ref, or a number.
 *
 * @param address the number that it spells, if any
 * @param ending its digits without leading zeros, if it looks like a number of an unknown country
 */
public record Query(String text, @Nullable String address, @Nullable String ending) {
  /** Fewer digits would be the end of many people's numbers. */
  private static final int SHORTEST_ENDING = 7;

  private static final int LONGEST = 1000;
  private static final Pattern DIALLED = Pattern.compile("[0-9\\h\\p{Pd}\\p{Cf}()./]+");

  public static Query parse(String typed, Numbers numbers) throws BadInputException {
    String text = typed.strip();
    if (text.isEmpty() || text.length() > LONGEST) {
      throw new BadInputException(
          "give a number, an id, a file name or a part of a ref, of at most "
              + LONGEST
              + " characters");
    }
    String address = addressOf(text, numbers);
    if (address != null || !DIALLED.matcher(text).matches()) {
      // A device's SIM is found whatever number-check says.
      return new Query(
          text, address == null && text.matches("\\+\\d{2,15}") ? text : address, null);
    }
    String digits = text.replaceAll("\\D", "");
    String ending = digits.replaceFirst("^0+", "");
    return ending.length() >= SHORTEST_ENDING
        ? new Query(text, null, ending)
        : new Query(text, digits.length() < 2 ? null : digits, null);
  }

  /** What all spellings of a number share. */
  static String lastDigits(String number) {
    return number.substring(Math.max(0, number.length() - SHORTEST_ENDING));
  }

  static String fold(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** What the address of a match ends in. */
  Optional<String> number() {
    return Optional.ofNullable(address == null ? ending : address);
  }

  /** What the index knows that number by. */
  Optional<String> numberTerm() {
    return ending == null ? number() : Optional.of(lastDigits(ending));
  }

  boolean matches(Filter.Facts facts) {
    String to = facts.to();
    String ref = facts.ref();
    return facts.names().contains(text)
        || (ref != null && fold(ref).contains(fold(text)))
        || (to != null && (to.equals(address) || (ending != null && to.endsWith(ending))));
  }

  private static @Nullable String addressOf(String text, Numbers numbers) {
    try {
      return numbers.parse(text).address();
    } catch (BadInputException noNumber) {
      return null;
    }
  }
}
