package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import java.util.HashMap;
import java.util.Map;

/** The countries of numbers, known by their first digits and their length. */
public final class Countries {
  /** With the plus, so many characters tell apart the countries that share a code. */
  static final int PREFIX_LENGTH = 7;

  private static final String UNKNOWN = "unknown";

  private final Map<String, String> known = new HashMap<>();

  /** What the history has in place of an erased number. It keeps the country, for reports. */
  public String standInFor(String address) {
    String country = of(address, address.length());
    return (country.equals(UNKNOWN) ? "" : country + " ") + "(erased)";
  }

  String of(String prefix, int length) {
    if (prefix.indexOf(" (") == 2) {
      return prefix.substring(0, 2);
    }
    if (!prefix.startsWith("+") || length <= PREFIX_LENGTH) {
      return UNKNOWN;
    }
    int telling = prefix.startsWith("+1") ? PREFIX_LENGTH - 2 : PREFIX_LENGTH;
    return known.computeIfAbsent(
        prefix.substring(0, telling) + "2".repeat(length - telling), Countries::lookUp);
  }

  private static String lookUp(String address) {
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    try {
      var number = plans.parse(address, null);
      String country =
          requireNonNullElse(
              plans.getRegionCodeForNumber(number),
              plans.getRegionCodeForCountryCode(number.getCountryCode()));
      return country.matches("[A-Z]{2}") && !country.equals("ZZ") ? country : UNKNOWN;
    } catch (NumberParseException e) {
      return UNKNOWN;
    }
  }
}
