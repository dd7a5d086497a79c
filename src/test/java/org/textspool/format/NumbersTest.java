package org.textspool.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
          s55501                |               | 55501
          """)
  void aNumberIsReadAsItsWriterMeantIt(String typed, String region, String address)
      throws Exception {
    assertThat(new Numbers(region).parse(typed).address()).isEqualTo(address);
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
          4.47701E+11               | GB | spreadsheet
          """)
  void whatCouldBeSomeoneElsesNumberIsRefused(String typed, String region, String cause) {
    assertThatThrownBy(() -> new Numbers(region).parse(typed))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }
}
