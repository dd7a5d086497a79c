package org.textspool.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;

class NumbersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          +44 7700 900123       |               | +447700900123
          +44 (0)7700-900123    |               | +447700900123
          +4407700900123        |               | +447700900123
          +1 (202) 555–0101     | GB            | +12025550101
          07700 900123          | gb            | +447700900123
          0044 7700 900123      | GB            | +447700900123
          202.555.0101          | US            | +12025550101
          12025550101           | international | +12025550101
          131 2345 6789         | CN            | +8613123456789
          321 1234567           | CO            | +573211234567
          81234 56789           | IN            | +918123456789
          9812345678            | IN            | +919812345678
          447700900107          | GB            | +447700900107
          447700900107.0        | GB            | +447700900107
          447700900107,00       | international | +447700900107
          +44 7700\uFE0D900107  |               | +447700900107
          \u202A+1 202 555 0101\u202C |         | +12025550101
          +٤٤٧٧٠٠٩٠٠١٠٧         |               | +447700900107
          ＋１（２０２）５５５－０１０１ |        | +12025550101
          s55501                |               | 55501
          """)
  void aNumberIsReadAsItsWriterMeantIt(String typed, String region, String address)
      throws Exception {
    assertThat(new Numbers(region, Numbers.Check.PLAN).parse(typed).address()).isEqualTo(address);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          6465550101                |    | set region
          12025550101               | GB | could be +12025550101
          555-0101                  | US | area code
          +1202555010               |    | too few digits
          +12025550101,+12025550102 |    | not one phone number
          +12025550101 ext 7        |    | not one phone number
          +1202555O101              |    | not one phone number
          +1202555\u041E101         |    | U+041E
          +12025550101²             |    | U+00B2
          07700 9000                | GB | too few digits
          +44 (0)7700 9000          |    | too few digits
          4477009001                | GB | too few digits
          1 202 555 010             | US | too few digits
          8 (423) 123-45-6          | RU | too few digits
          8771000999                | KZ | too few digits
          264 235 1                 | AI | area code
          447700900123              | FR | could be +447700900123
          5550                      | US | s5550
          55501                     | US | s55501
          555010                    | US | s555010
          30159                     | DE | could be a short code
          +345900000000000          |    | number-check=e164
          447700900107.5            | GB | spreadsheet
          4.47701E+11               | GB | spreadsheet
          """)
  void whatCouldBeSomeoneElsesNumberIsRefused(String typed, String region, String cause) {
    assertThatThrownBy(() -> new Numbers(region, Numbers.Check.PLAN).parse(typed))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"+345900000000000,+345900000000000", "+44 (0)7700 900123,+447700900123"})
  void theE164CheckTakesADevicesNumberAndReadsOthersAsBefore(String typed, String address)
      throws Exception {
    assertThat(e164().parse(typed).address()).isEqualTo(address);
  }

  @ParameterizedTest
  @ValueSource(strings = {"+3459000000000000", "+07700900123", "+4", "+", "07700 9000"})
  void theE164CheckStillRefusesWhatIsNoE164Number(String typed) {
    assertThatThrownBy(() -> e164().parse(typed)).isInstanceOf(BadInputException.class);
  }

  @Test
  void anErrorShowsWhatCannotBeSeen() {
    assertThatThrownBy(
            () -> new Numbers(null, Numbers.Check.PLAN).parse("+1\u00A0202\u200B555\uFE0D01"))
        .hasMessageStartingWith("'+1\\u00A0202\\u200B555\\uFE0D01'");
  }

  private static Numbers e164() {
    return new FormatSettings(Settings.of(Map.of("number-check", "e164", "region", "GB")))
        .numbers();
  }
}
