package org.textspool.message;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Exactly one destination. Nothing but digits gets in, because some gateways read a blank or a
 * comma as the start of a second recipient.
 *
 * @param address E.164 with its plus, or the bare digits of a short code
 */
public record Recipient(String address) {
  /** Mexico's former 1, Argentina's 9, Brazil's ninth digit and Benin's 01. */
  private static final List<Infix> INFIXES =
      List.of(
          new Infix("+52", "1", false, "()(1)?([2-9][0-9]{9})"),
          new Infix("+54", "9", true, "()(9)?([1-3][0-9]{9})"),
          new Infix("+55", "9", true, "([1-9]{2})(9)?([6-9][0-9]{7})"),
          new Infix("+229", "01", true, "()(01)?([4569][0-9]{7})"));

  /**
   * Digits that a country's networks give or leave out, for the same phone.
   *
   * @param usual whether a mobile number has them today
   * @param national has groups for what stands before them, for them, and for the rest
   */
  private record Infix(String country, String digits, boolean usual, Pattern national) {
    Infix(String country, String digits, boolean usual, String national) {
      this(country, digits, usual, Pattern.compile(national));
    }

    List<String> spellingsOf(String address) {
      Matcher parts = national.matcher(address.substring(country.length()));
      if (!parts.matches()) {
        return List.of(address);
      }
      String with = country + parts.group(1) + digits + parts.group(3);
      String without = country + parts.group(1) + parts.group(3);
      return usual ? List.of(with, without) : List.of(without, with);
    }
  }

  public Recipient {
    if (!isDigits(address.startsWith("+") ? address.substring(1) : address)) {
      throw new IllegalArgumentException("not a number or a short code: " + address);
    }
  }

  /** Every address of the same phone, with its key first. Any other text is its only spelling. */
  public static List<String> spellingsOf(String address) {
    for (Infix infix : INFIXES) {
      if (address.startsWith(infix.country())) {
        return infix.spellingsOf(address);
      }
    }
    return List.of(address);
  }

  /** The same for every address of one phone. Whatever counts or compares people goes by this. */
  public static String keyOf(String address) {
    return spellingsOf(address).get(0);
  }

  public String key() {
    return keyOf(address);
  }

  /** Whether any spelling of it does. */
  public boolean beginsWith(String prefix) {
    return spellingsOf(address).stream().anyMatch(spelling -> spelling.startsWith(prefix));
  }

  public boolean isShortCode() {
    return !address.startsWith("+");
  }

  /** The address without a plus. */
  public String digits() {
    return isShortCode() ? address : address.substring(1);
  }

  @Override
  public String toString() {
    return address;
  }

  private static boolean isDigits(String digits) {
    for (int i = 0; i < digits.length(); i++) {
      if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
        return false;
      }
    }
    return digits.length() >= 2 && digits.length() <= 17;
  }
}
