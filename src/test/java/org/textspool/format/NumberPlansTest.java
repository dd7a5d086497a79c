package org.textspool.format;

import static com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberFormat.E164;
import static com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberFormat.INTERNATIONAL;
import static com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberFormat.NATIONAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.textspool.util.BadInputException;

/** The rule for numbers, over libphonenumber's example of every type in every region. */
class NumberPlansTest {
  private static final PhoneNumberUtil PLANS = PhoneNumberUtil.getInstance();
  private static final String REFUSED = "refused: ";
  private static final List<Example> EXAMPLES =
      PLANS.getSupportedRegions().stream()
          .sorted()
          .flatMap(
              region ->
                  PLANS.getSupportedTypesForRegion(region).stream()
                      .map(type -> PLANS.getExampleNumberForType(region, type))
                      .filter(Objects::nonNull)
                      .map(number -> new Example(region, number)))
          .toList();

  private final List<String> wrong = new ArrayList<>();

  private record Example(String region, PhoneNumber number) {
    String address() {
      return PLANS.format(number, E164);
    }

    String trunkless() {
      return PLANS.getNationalSignificantNumber(number);
    }
  }

  @Test
  void aRegionsOwnFormatAndEveryFormWithAPlusIsReadAsItself() {
    assertThat(EXAMPLES).hasSizeGreaterThan(1000);
    for (Example example : EXAMPLES) {
      String international = PLANS.format(example.number(), INTERNATIONAL);
      expectItself(example, PLANS.format(example.number(), NATIONAL), example.region());
      expectItself(example, international, example.region());
      expectItself(example, international, null);
      expectItself(example, example.address(), "CN");
      expectItself(example, example.address().substring(1), Numbers.INTERNATIONAL);
      expectItself(example, PLANS.formatOutOfCountryCallingNumber(example.number(), "DE"), "DE");
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void aTrunklessNumberIsItselfUnlessItCouldBeOneAbroadOrAShortCode() {
    for (Example example : EXAMPLES) {
      String digits = example.trunkless();
      boolean ambiguous = digits.length() <= 6 || isInUse("+" + digits, "ZZ");
      if (!(ambiguous && read(digits, example.region()).contains("could be"))) {
        expectItself(example, digits, example.region());
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void aCountryCodeNeedsNoPlusUnlessTheDigitsAreAlsoANationalNumber() {
    for (Example example : EXAMPLES) {
      String digits = example.address().substring(1);
      if (!isInUse("+" + example.number().getCountryCode() + digits, "ZZ")) {
        expectItself(example, digits, example.region());
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void aNumberThatIsCutOffIsRefusedUnlessThePlanAllowsItsLength() {
    for (Example example : EXAMPLES) {
      String national = PLANS.format(example.number(), NATIONAL);
      for (int cut = 1; cut < example.trunkless().length(); cut++) {
        String left = withoutLast(cut, example.address());
        boolean allowed = allowsLength(example, example.trunkless().length() - cut);
        for (String form : List.of(example.address(), national, example.trunkless())) {
          String typed = withoutLast(cut, form);
          String read = read(typed, example.region());
          if (!read.startsWith(REFUSED) && !(allowed && read.equals(left))) {
            wrong.add(form + " in " + example.region() + ", cut to " + typed + ", gave " + read);
          }
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void theAddressThatEnqueueWritesIsReadBackAsItself() {
    Random random = new Random(1);
    int accepted = 0;
    for (Example example : EXAMPLES) {
      String national = PLANS.format(example.number(), NATIONAL);
      for (int i = 0; i < 5; i++) {
        StringBuilder typed = new StringBuilder(national);
        int at = random.nextInt(typed.length());
        typed.replace(at, at + random.nextInt(3), String.valueOf(random.nextInt(20)));
        String address = read(typed.toString(), example.region());
        if (!address.startsWith(REFUSED)) {
          accepted++;
          if (!read(address, null).equals(address)) {
            wrong.add(
                typed
                    + " in "
                    + example.region()
                    + " gave "
                    + address
                    + ", then "
                    + read(address, null));
          }
        }
      }
    }
    assertThat(accepted).isGreaterThan(1000);
    assertThat(wrong).isEmpty();
  }

  private static String withoutLast(int digits, String number) {
    return number.replaceFirst("(\\D*\\d){" + digits + "}$", "");
  }

  private void expectItself(Example example, String typed, @Nullable String region) {
    String read = read(typed, region);
    if (!read.equals(example.address())) {
      wrong.add(typed + " in " + region + " is " + example.address() + ", but gave " + read);
    }
  }

  private static String read(String typed, @Nullable String region) {
    try {
      return new Numbers(region, Numbers.Check.PLAN).parse(typed).address();
    } catch (BadInputException e) {
      return REFUSED + e.reason();
    }
  }

  private static boolean allowsLength(Example example, int length) {
    PhoneNumber ofThatLength =
        new PhoneNumber()
            .setCountryCode(example.number().getCountryCode())
            .setNationalNumber(Long.parseLong("2".repeat(length)));
    return PLANS.isPossibleNumberWithReason(ofThatLength)
        == PhoneNumberUtil.ValidationResult.IS_POSSIBLE;
  }

  private static boolean isInUse(String number, String region) {
    try {
      return PLANS.isValidNumber(PLANS.parse(number, region));
    } catch (NumberParseException e) {
      return false;
    }
  }
}
