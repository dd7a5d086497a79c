package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import com.google.i18n.phonenumbers.ShortNumberInfo;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;

/** Reads a recipient as people type it, and refuses whatever could be someone else's number. */
public final class Numbers {
  public static final String INTERNATIONAL = "international";
  private static final Pattern SHORT_CODE = Pattern.compile("[sS]([0-9]{2,8})");
  private static final Pattern DECORATION = Pattern.compile("[\\h\\p{Cf}\\p{Pd}\\u2212().]");
  private static final Pattern SPREADSHEET =
      Pattern.compile("\\+?(?:[0-9][.,]?[0-9]*[eE]\\+?[0-9]+|[0-9]{7,}[.,][0-9]{1,2})");
  private static final Pattern DIGITS = Pattern.compile("\\+?[0-9]{1,20}");
  private static final int LONGEST_SHORT_CODE = 6;

  private final PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
  private final @Nullable String region;

  /**
   * @param region a country's two letters or {@link #INTERNATIONAL}, for numbers without a plus
   */
  public Numbers(@Nullable String region) {
    if (region == null || region.equalsIgnoreCase(INTERNATIONAL)) {
      this.region = region == null ? null : INTERNATIONAL;
    } else {
      this.region = region.toUpperCase(Locale.ROOT);
      if (!plans.getSupportedRegions().contains(this.region)) {
        throw new IllegalArgumentException(
            "give a country's two letters, such as GB or US, or the word international");
      }
    }
  }

  public Recipient parse(String typed) throws BadInputException {
    String number = typed.strip();
    if (!DIGITS.matcher(number).matches()) {
      Matcher shortCode = SHORT_CODE.matcher(number);
      if (shortCode.matches()) {
        return new Recipient(shortCode.group(1));
      }
      number = bare(number);
    }
    if (number.startsWith("+")) {
      return possible(typed, number, "ZZ");
    }
    if (region == null) {
      String shortForm = number.length() > LONGEST_SHORT_CODE ? "" : "; a short code is s" + number;
      throw new BadInputException(
          quoted(typed)
              + " has no plus, so its country is unknown: write + and the country code,"
              + " or set region to a country or to international"
              + shortForm);
    }
    return region.equals(INTERNATIONAL)
        ? possible(typed, "+" + number.replaceFirst("^00", ""), "ZZ")
        : national(typed, number, region);
  }

  private static String bare(String typed) throws BadInputException {
    if (SPREADSHEET.matcher(typed).matches()) {
      throw new BadInputException(
          quoted(typed)
              + " was turned into a quantity by a spreadsheet, and may have lost digits:"
              + " format the column as text and enter the numbers again");
    }
    // A slash may follow an area code. Any later, it begins a second number.
    String number =
        DECORATION.matcher(typed).replaceAll("").replaceFirst("^(\\+?[0-9]{2,6})/", "$1");
    if (number.isEmpty()) {
      throw new BadInputException("the number is empty");
    }
    if (!DIGITS.matcher(number).matches()) {
      throw new BadInputException(
          quoted(typed) + " is not one phone number: write one, in digits, such as +12025550101");
    }
    return number;
  }

  private Recipient national(String typed, String digits, String country) throws BadInputException {
    PhoneNumber home = read(digits, country);
    boolean inUse = home != null && plans.isValidNumber(home);
    if (home != null && !inUse && digits.length() <= LONGEST_SHORT_CODE) {
      if (ShortNumberInfo.getInstance().isValidShortNumberForRegion(home, country)) {
        return new Recipient(digits);
      }
    }
    PhoneNumber abroad = digits.startsWith("0") ? null : read("+" + digits, "ZZ");
    boolean lacksTrunkZero = "0".equals(plans.getNddPrefixForRegion(country, true));
    if (abroad != null
        && !abroad.equals(home)
        && plans.isValidNumber(abroad)
        && (!inUse || lacksTrunkZero)) {
      throw new BadInputException(
          "%s could be +%s or a number in %s: write it with + and the country code"
              .formatted(quoted(typed), digits, country));
    }
    return possible(typed, digits, country);
  }

  /** Possible and not valid, since new ranges come into use before the metadata has them. */
  private Recipient possible(String typed, String number, String country) throws BadInputException {
    PhoneNumber read = read(number, country);
    String fault =
        read == null
            ? "has no known country code, or a wrong length"
            : switch (plans.isPossibleNumberWithReason(read)) {
              case IS_POSSIBLE -> null;
              case IS_POSSIBLE_LOCAL_ONLY -> "lacks its area code";
              case TOO_SHORT -> "has too few digits";
              case TOO_LONG -> "has too many digits";
              case INVALID_COUNTRY_CODE, INVALID_LENGTH -> "has a wrong length for its country";
            };
    if (fault != null) {
      throw new BadInputException(quoted(typed) + " " + fault + ": correct the number");
    }
    String address = plans.format(read, PhoneNumberUtil.PhoneNumberFormat.E164);
    if (address.length() > "+".length() + 15) {
      throw new BadInputException(quoted(typed) + " has too many digits: correct the number");
    }
    return new Recipient(address);
  }

  private @Nullable PhoneNumber read(String number, String country) {
    try {
      return plans.parse(number, country);
    } catch (NumberParseException e) {
      return null;
    }
  }
}
