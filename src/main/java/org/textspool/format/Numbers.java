package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.textspool.format.NumberPlans.Fit;
import org.textspool.format.NumberPlans.Reading;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;

/** Reads a recipient as people type it, and refuses whatever could be someone else's number. */
public final class Numbers {
  public static final String INTERNATIONAL = "international";
  private static final int LONGEST_SHORT_CODE = 6;
  private static final int MOST_DIALLED_DIGITS = 20;

  /** What a number with a country code has to meet. */
  public enum Check {
    /** A length that its country's plan allows. */
    PLAN,
    /** At most 15 digits, since the plans lack the ranges of many devices' SIMs. */
    E164
  }

  private final @Nullable String region;
  private final Check check;

  /**
   * @param region a country's two letters or {@link #INTERNATIONAL}, for numbers without a plus
   */
  public Numbers(@Nullable String region, Check check) {
    this.check = check;
    if (region == null || region.equalsIgnoreCase(INTERNATIONAL)) {
      this.region = region == null ? null : INTERNATIONAL;
    } else {
      this.region = region.toUpperCase(Locale.ROOT);
      if (!NumberPlans.hasRegion(this.region)) {
        throw new IllegalArgumentException(
            "give a country's two letters, such as GB or US, or the word international");
      }
    }
  }

  public Recipient parse(String typed) throws BadInputException {
    return read(typed, region, false);
  }

  /** For a number that is declared to begin with its country code, plus or no plus. */
  Recipient parseInternational(String typed) throws BadInputException {
    return read(typed, INTERNATIONAL, false);
  }

  /** For a number that is declared to have no country code. */
  Recipient parseNational(String typed) throws BadInputException {
    return read(typed, region, true);
  }

  /** Whether people in the region write a number of theirs so. */
  boolean isNational(String digits) {
    return region != null
        && NumberPlans.hasRegion(region)
        && NumberPlans.isNationalForm(digits, region);
  }

  /** Nothing but digits, after a plus or not. */
  static boolean isBare(String number) {
    int start = number.startsWith("+") ? 1 : 0;
    for (int i = start; i < number.length(); i++) {
      if (number.charAt(i) < '0' || number.charAt(i) > '9') {
        return false;
      }
    }
    return number.length() > start && number.length() - start <= MOST_DIALLED_DIGITS;
  }

  private Recipient read(String typed, @Nullable String country, boolean declaredNational)
      throws BadInputException {
    String number = isBare(typed) ? typed : TypedNumber.bare(typed);
    if (number.startsWith("s")) {
      return new Recipient(number.substring(1));
    }
    if (number.startsWith("+")) {
      return international(typed, number.substring(1));
    }
    if (declaredNational && (country == null || country.equals(INTERNATIONAL))) {
      throw new BadInputException(
          quoted(typed) + " is national, as To_TOA says: set region to its country, such as US");
    }
    if (country == null) {
      throw new BadInputException(
          quoted(typed)
              + " has no plus, so its country is unknown: write + and the country code,"
              + " or set region to a country or to international"
              + asShortCode(number));
    }
    if (country.equals(INTERNATIONAL)) {
      return international(typed, number.startsWith("00") ? number.substring(2) : number);
    }
    return national(typed, number, country, declaredNational);
  }

  /** The plan comes first under either check, so that one person always has one address. */
  private Recipient international(String typed, String digits) throws BadInputException {
    Reading reading = NumberPlans.international(digits);
    if (reading.fault() == null) {
      return new Recipient(reading.address());
    }
    boolean e164 =
        digits.length() >= 2
            && digits.length() <= NumberPlans.MOST_DIGITS
            && digits.charAt(0) != '0';
    if (e164 && check == Check.E164) {
      return new Recipient("+" + digits);
    }
    boolean device = e164 && NumberPlans.TOO_MANY.equals(reading.fault());
    throw bad(
        typed,
        reading.fault(),
        device ? ", or set number-check=e164 if it is a device's SIM" : asShortCode(digits));
  }

  private static Recipient national(String typed, String digits, String country, boolean declared)
      throws BadInputException {
    Reading home = NumberPlans.dialled(digits, country, firstGroup(typed));
    Reading abroad = NumberPlans.international(digits);
    boolean ownCode = digits.startsWith(NumberPlans.countryCode(country));
    if (ownCode && abroad.fit().compareTo(home.fit()) > 0) {
      home = abroad;
    }
    if (!declared && rivals(abroad, home) && !NumberPlans.isNationalForm(digits, country)) {
      throw new BadInputException(
          "%s could be +%s or a number in %s: write it with + and the country code"
              .formatted(quoted(typed), digits, country));
    }
    if (home.fault() != null) {
      throw bad(typed, home.fault(), asShortCode(digits));
    }
    // Some plans have room for a country code with the start of a number, or for a postcode.
    if (ownCode
        && abroad.fault() != null
        && home.fit() != Fit.IN_USE
        && home.address().endsWith(digits)) {
      throw bad(
          typed, "begins with the country code but " + NumberPlans.TOO_FEW, asShortCode(digits));
    }
    if (digits.length() <= LONGEST_SHORT_CODE && !NumberPlans.isNationalForm(digits, country)) {
      throw new BadInputException(
          "%s could be a short code or a number in %s: write s%s, or + and the country code"
              .formatted(quoted(typed), country, digits));
    }
    return new Recipient(home.address());
  }

  private static String firstGroup(String typed) {
    int end = 0;
    while (end < typed.length() && Character.isDigit(typed.charAt(end))) {
      end++;
    }
    return typed.substring(0, end);
  }

  private static boolean rivals(Reading abroad, Reading home) {
    Fit fit = abroad.fit();
    return fit != Fit.NONE
        && !abroad.address().equals(home.address())
        && (fit == Fit.IN_USE || home.fit() == Fit.NONE);
  }

  private static BadInputException bad(String typed, String fault, String otherCure) {
    return new BadInputException(quoted(typed) + " " + fault + ": correct the number" + otherCure);
  }

  private static String asShortCode(String digits) {
    boolean fits = digits.length() >= 2 && digits.length() <= LONGEST_SHORT_CODE;
    return fits ? "; a short code is written s" + digits : "";
  }
}
