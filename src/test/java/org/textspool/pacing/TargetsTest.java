package org.textspool.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first few cases of each family. {@link Sweep} runs many more, and shows the misses. */
class TargetsTest {
  private static final int CASES = 5;

  @Test
  void aStatedRateIsUsedAndNothingIsRefused() {
    Sweep.Row row = Sweep.Row.of(Family.STATED, false, 1, CASES);
    assertThat(row.slowest().ofIdeal()).isGreaterThanOrEqualTo(0.97);
    assertThat(row.mostRefused().refused()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "SLIDING,false",
    "SLIDING,true",
    "FIXED,false",
    "BUCKET,false",
    "STRAYS_AND_RATE,false",
    "RESUMED,true"
  })
  void anUnknownRateIsFound(Family family, boolean retryAfter) {
    Sweep.Row row = Sweep.Row.of(family, retryAfter, 1, CASES);
    assertThat(row.median()).isGreaterThanOrEqualTo(0.94);
    assertThat(row.slowest().ofIdeal()).isGreaterThanOrEqualTo(0.90);
    assertThat(row.medianRefused()).isLessThanOrEqualTo(0.01);
  }

  @ParameterizedTest
  @CsvSource({"NO_LIMIT", "STRAYS_ALONE", "IN_FLIGHT", "LOWERED", "RAISED", "MINUTE_QUOTA"})
  void otherGatewaysGetTheirTargets(Family family) {
    Sweep.Row row = Sweep.Row.of(family, false, 3, 1);
    assertThat(row.slowest().ofIdeal()).isGreaterThanOrEqualTo(family.leastOfIdeal());
    assertThat(row.mostRefused().refused()).isLessThanOrEqualTo(family.mostRefused());
  }
}
