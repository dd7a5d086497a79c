package org.textspool.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReasonsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          HTTP 400 {"code":21211}              | HTTP 400 {"code":21614}              | false
          HTTP 400 E1001                       | HTTP 400 E1002                       | false
          error 10000001                       | error 10000002                       | false
          HTTP 400                             | HTTP 404                             | false
          +12025550101 is unknown              | +12025550102 is unknown              | true
          '12' is no number                    | 'abc' is no number                   | true
          refused, id 1041                     | refused, id 1042                     | true
          refused {"requestId":"a1"}           | refused {"requestId":"b2"}           | true
          trace 3fa85f64-5717-4562-b3fc-2c963f | trace 9b1deb4d-3b7d-4bad-9bdd-2b0d7b | true
          """)
  void codesSetReasonsApartAndIdsDoNot(String one, String other, boolean alike) {
    assertThat(Reasons.kindOf("failed", one).equals(Reasons.kindOf("failed", other)))
        .isEqualTo(alike);
  }
}
