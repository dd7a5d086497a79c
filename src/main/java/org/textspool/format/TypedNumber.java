package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/** Takes from a number what keyboards, address books and spreadsheets add to it. */
final class TypedNumber {
  private static final Pattern SHORT_CODE = Pattern.compile("[sS]([0-9]{2,8})");
  private static final Pattern DECORATION = Pattern.compile("[\\s\\p{Pd}\\u2212().]");
  private static final Pattern ZERO_FRACTION = Pattern.compile("(\\+?[1-9][0-9]{6,})[.,]00?");
  private static final Pattern QUANTITY =
      Pattern.compile("\\+?(?:[0-9][.,]?[0-9]*[eE]\\+?[0-9]+|[0-9]{7,}[.,][0-9]{1,2})");

  /** A slash may follow an area code. Any later, it begins a second number. */
  private static final Pattern AREA_CODE_SLASH = Pattern.compile("^(\\+?[0-9]{2,6})/");

  private static final int FULL_WIDTH_OFFSET = '！' - '!';

  private TypedNumber() {}

  /** Digits alone, after a plus or a short code's {@code s} if there was one. */
  static String bare(String typed) throws BadInputException {
    String number = ascii(typed).strip();
    Matcher shortCode = SHORT_CODE.matcher(number);
    if (shortCode.matches()) {
      return "s" + shortCode.group(1);
    }
    Matcher wholeQuantity = ZERO_FRACTION.matcher(number);
    if (wholeQuantity.matches()) {
      number = wholeQuantity.group(1);
    } else if (QUANTITY.matcher(number).matches()) {
      throw new BadInputException(
          quoted(typed)
              + " was turned into a quantity by a spreadsheet, and may have lost digits:"
              + " format the column as text and enter the numbers again");
    }
    number = AREA_CODE_SLASH.matcher(DECORATION.matcher(number).replaceAll("")).replaceFirst("$1");
    if (!Numbers.isBare(number)) {
      throw new BadInputException(
          "%s is not one phone number%s: write one, in digits, such as +12025550101"
              .formatted(quoted(typed), lookAlike(number)));
    }
    return number;
  }

  /** Not by Unicode's compatibility forms, which would make a digit of a footnote's mark. */
  private static String ascii(String typed) {
    StringBuilder ascii = new StringBuilder();
    for (int character : typed.codePoints().toArray()) {
      if (Character.isDigit(character)) {
        ascii.append(Character.digit(character, 10));
      } else if (character >= '！' && character <= '～') {
        ascii.appendCodePoint(character - FULL_WIDTH_OFFSET);
      } else if (Character.getType(character) == Character.SPACE_SEPARATOR) {
        ascii.append(' ');
      } else if (!Printable.isInvisible(character)) {
        ascii.appendCodePoint(character);
      }
    }
    return ascii.toString();
  }

  /** Names a character that might pass for a digit on the screen. */
  private static String lookAlike(String number) {
    return number
        .codePoints()
        .filter(character -> character > '~')
        .mapToObj(" (it holds U+%04X)"::formatted)
        .findFirst()
        .orElse("");
  }
}
