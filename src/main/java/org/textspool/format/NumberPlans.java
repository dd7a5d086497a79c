package org.textspool.format;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberMatch;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.PhoneNumberUtil.Leniency;
import com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberType;
import com.google.i18n.phonenumbers.PhoneNumberUtil.ValidationResult;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Recipient;

/** What the countries' numbering plans say of some digits. Loaded with the first number. */
final class NumberPlans {
  static final int MOST_DIGITS = 15;
  static final String TOO_FEW = "has too few digits";
  static final String TOO_MANY = "has too many digits";
  private static final String NO_AREA_CODE = "lacks its area code";
  private static final PhoneNumberUtil PLANS = PhoneNumberUtil.getInstance();

  /** How well a number fits its country's plan, from worst to best. */
  enum Fit {
    NONE,
    LENGTH_OF_A_MOBILE,
    IN_USE
  }

  /**
   * One way to read some digits.
   *
   * @param fault why no phone can have this number, in words that follow the number
   */
  record Reading(PhoneNumber number, @Nullable String fault) {
    String address() {
      return "+" + number.getCountryCode() + PLANS.getNationalSignificantNumber(number);
    }

    Fit fit() {
      if (fault != null) {
        return Fit.NONE;
      }
      if (PLANS.isValidNumber(number)) {
        return Fit.IN_USE;
      }
      return PLANS.isPossibleNumberForTypeWithReason(number, PhoneNumberType.MOBILE)
              == ValidationResult.IS_POSSIBLE
          ? Fit.LENGTH_OF_A_MOBILE
          : Fit.NONE;
    }
  }

  private NumberPlans() {}

  static boolean hasRegion(String region) {
    return PLANS.getSupportedRegions().contains(region);
  }

  static String countryCode(String region) {
    return String.valueOf(PLANS.getCountryCodeForRegion(region));
  }

  /** The digits begin with a country code. */
  static Reading international(String digits) {
    PhoneNumber plain = asWritten(digits);
    return plain != null ? new Reading(plain, null) : parse("+" + digits, "ZZ");
  }

  /**
   * The digits as they would be dialled in the region, which may be a call abroad.
   *
   * @param firstGroup the digits that were typed before the first blank or bracket
   */
  static Reading dialled(String digits, String region, String firstGroup) {
    Reading reading = parse(digits, region);
    PhoneNumber number = reading.number();
    // Russia's 8 is also the first digit of some area codes, so a cut number can look whole.
    boolean prefixLeftOn =
        reading.fault() == null
            && digits.equals(PLANS.getNationalSignificantNumber(number))
            && startsWithTrunkPrefix(digits, number.getCountryCode())
            && (firstGroup.equals(PLANS.getNddPrefixForRegion(region, true))
                || !PLANS.isValidNumberForRegion(number, region));
    return prefixLeftOn ? new Reading(number, TOO_FEW) : reading;
  }

  /** The number is in use, and has its trunk prefix unless the region's people leave that out. */
  static boolean isNationalForm(String digits, String region) {
    for (PhoneNumberMatch found : PLANS.findNumbers(digits, region, Leniency.VALID, 1)) {
      if (found.rawString().equals(digits)) {
        return true;
      }
    }
    return false;
  }

  /** Most numbers have a right length and no prefix to take off, and need no costly parsing. */
  private static @Nullable PhoneNumber asWritten(String digits) {
    if (digits.length() > MOST_DIGITS || digits.startsWith("0")) {
      return null;
    }
    for (int split = 1; split <= 3 && split < digits.length(); split++) {
      int code = Integer.parseInt(digits, 0, split, 10);
      if (!PLANS.getRegionCodesForCountryCode(code).isEmpty()) {
        String national = digits.substring(split);
        PhoneNumber number =
            new PhoneNumber().setCountryCode(code).setNationalNumber(Long.parseLong(national));
        boolean plain = !national.startsWith("0") && !startsWithTrunkPrefix(national, code);
        return plain && lengthFault(number) == null ? number : null;
      }
    }
    return null;
  }

  private static Reading parse(String written, String region) {
    PhoneNumber number;
    try {
      number = PLANS.parse(written, region);
    } catch (NumberParseException e) {
      return new Reading(new PhoneNumber(), "has no known country code, or a wrong length");
    }
    String national = PLANS.getNationalSignificantNumber(number);
    String address = "+" + number.getCountryCode() + national;
    String fault = lengthFault(number);
    if (fault != null && !Recipient.keyOf(address).equals(address)) {
      // Networks and address books go on using a spelling after the plan has dropped it.
      return parse(Recipient.keyOf(address), region);
    }
    if (address.length() > "+".length() + MOST_DIGITS) {
      fault = TOO_MANY;
    } else if ((written.startsWith("+") ? address : national).length() > written.length()) {
      // In small countries the library supplies an area code, also to a number that was cut off.
      fault = NO_AREA_CODE;
    } else if (fault == null
        && startsWithTrunkPrefix(national, number.getCountryCode())
        && !PLANS.isValidNumber(number)) {
      // The library leaves the prefix on when too little follows it, and counts it as a digit.
      fault = TOO_FEW;
    } else if (fault != null && isInUse(number, region)) {
      // Canada has service numbers as short as its neighbours' local ones.
      fault = null;
    }
    return new Reading(number, fault);
  }

  private static boolean isInUse(PhoneNumber number, String region) {
    boolean atHome =
        hasRegion(region) && PLANS.getCountryCodeForRegion(region) == number.getCountryCode();
    return atHome ? PLANS.isValidNumberForRegion(number, region) : PLANS.isValidNumber(number);
  }

  /** Only the length must be right, since new ranges come into use before the plans have them. */
  private static @Nullable String lengthFault(PhoneNumber number) {
    return switch (PLANS.isPossibleNumberWithReason(number)) {
      case IS_POSSIBLE -> null;
      case IS_POSSIBLE_LOCAL_ONLY -> NO_AREA_CODE;
      case TOO_SHORT -> TOO_FEW;
      case TOO_LONG -> TOO_MANY;
      case INVALID_COUNTRY_CODE, INVALID_LENGTH -> "has a wrong length for its country";
    };
  }

  private static boolean startsWithTrunkPrefix(String national, int countryCode) {
    String region = PLANS.getRegionCodeForCountryCode(countryCode);
    String prefix = hasRegion(region) ? PLANS.getNddPrefixForRegion(region, false) : null;
    return prefix != null && national.startsWith(prefix);
  }
}
