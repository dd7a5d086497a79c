package org.textspool.format;

import com.google.i18n.phonenumbers.PhoneNumberUtil;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;

/**
 * Reads the sender of an incoming message. A STOP acts on the result, so a sender that could be two
 * people's number is none.
 */
public record Senders(Numbers numbers) {
  /** No letters: a name such as s12345 or TEL2025550101 is a name. */
  private static final Pattern NUMBER = Pattern.compile("\\+?[0-9 ().-]{2,30}");

  private static final int LONGEST_SHORT_CODE = 6;

  /** Fewer digits are a whole number at home in too many countries. */
  private static final int SHORTEST_WITH_COUNTRY = 11;

  /** Empty for a name, a short code, or digits whose country is not certain. */
  public Optional<Recipient> from(IncomingMessage message) {
    Optional<Recipient> sender = read(message.from(), message.international());
    if (message.international() || message.from().strip().startsWith("+")) {
      return sender;
    }
    Optional<String> local = to(message).flatMap(own -> asDialledNear(own, message.from()));
    return sender
        .or(() -> withCountryCode(message.from()))
        .filter(number -> local.map(Recipient::keyOf).map(number.key()::equals).orElse(true));
  }

  /**
   * The digits in which every reading of an unclear sender ends; empty for a name or short code.
   */
  public static String endingOf(String sender) {
    String digits = sender.replaceAll("[^0-9]", "").replaceFirst("^0+", "");
    return NUMBER.matcher(sender.strip()).matches() && digits.length() > LONGEST_SHORT_CODE
        ? digits.substring(digits.length() - LONGEST_SHORT_CODE - 1)
        : "";
  }

  /** Whether the sender's digits reach this number, with a plus before them or in its country. */
  public static boolean canMean(String sender, String address) {
    String digits = sender.replaceAll("[^0-9]", "");
    String region = regionOf(address.substring(1));
    List<String> spellings = Recipient.spellingsOf(address);
    return spellings.contains("+" + digits.replaceFirst("^0+", ""))
        || (NumberPlans.hasRegion(region)
            && spellings.contains(NumberPlans.dialled(digits, region, "").address()));
  }

  /**
   * SMPP gateways leave out the plus. It is put back unless the digits are a number at home too.
   */
  private Optional<Recipient> withCountryCode(String given) {
    return read(given, true)
        .filter(
            number ->
                number.digits().length() >= SHORTEST_WITH_COUNTRY
                    && NumberPlans.international(number.digits()).fit() != NumberPlans.Fit.NONE
                    && !numbers.isNational(given.replaceAll("[^0-9]", "")));
  }

  private static String regionOf(String digits) {
    return PhoneNumberUtil.getInstance()
        .getRegionCodeForCountryCode(NumberPlans.international(digits).number().getCountryCode());
  }

  /** Our own number that the message went to. */
  public Optional<Recipient> to(IncomingMessage message) {
    return read(message.to(), message.international()).or(() -> withCountryCode(message.to()));
  }

  private Optional<Recipient> read(String given, boolean international) {
    String written = given.strip();
    if (!NUMBER.matcher(written).matches()) {
      return Optional.empty();
    }
    try {
      Recipient number =
          international ? numbers.parseInternational(written) : numbers.parse(written);
      // Some countries' plans have room for a number that is as short as a short code.
      return number.digits().length() <= LONGEST_SHORT_CODE
          ? Optional.empty()
          : Optional.of(number);
    } catch (BadInputException noNumber) {
      return Optional.empty();
    }
  }

  /** A network writes national numbers for its own country, whatever {@code region} says. */
  private static Optional<String> asDialledNear(Recipient own, String sender) {
    String digits = sender.replaceAll("[^0-9]", "");
    String region = regionOf(own.digits());
    return NumberPlans.hasRegion(region) && NumberPlans.isNationalForm(digits, region)
        ? Optional.of(NumberPlans.dialled(digits, region, "").address())
        : Optional.empty();
  }
}
