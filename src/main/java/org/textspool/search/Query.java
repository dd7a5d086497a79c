package org.textspool.search;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Numbers;
import org.textspool.message.Recipient;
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

  /** Letter by letter, so that a part of a text is folded as it is within the whole. */
  static String fold(String text) {
    StringBuilder folded = new StringBuilder();
    text.codePoints()
        .forEach(c -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
    return folded.toString();
  }

  List<String> spellings() {
    return address == null ? List.of() : Recipient.spellingsOf(address);
  }

  boolean matchesNumber(String number) {
    return spellings().contains(number) || (ending != null && number.endsWith(ending));
  }

  static @Nullable String addressOf(String text, Numbers numbers) {
    try {
      return numbers.parse(text).address();
    } catch (BadInputException noNumber) {
      return null;
    }
  }
}
