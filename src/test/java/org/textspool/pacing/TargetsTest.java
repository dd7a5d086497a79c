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

  @ParameterizedTest(name = "{3}")
  @CsvSource({
    "STRAYS_AND_RATE,false,33,a stray in a search passes for a fixed second",
    "STRAYS_AND_RATE,true,17,a stray is the first request after a pause",
    "RESUMED,false,20046,refusal after refusal passes for a lone stray",
    "LOWERED,false,13,a second that is still full passes for a few requests in flight",
    "STRAYS_AND_RATE,true,2045,strays at rest pass for a limit that fell",
    "IN_FLIGHT,false,2077,quick replies blur the count of requests in flight",
    "BUCKET,true,2086,a bucket passes for a sliding second",
    "BUCKET,true,5030,two equal searches agree on a rate that is too low",
    "FIXED,true,2097,the first burst spans two fixed seconds",
    "MINUTE_QUOTA,true,2055,a quota passes for a bucket that takes hours to fill",
    "SLIDING,false,2034,the pool joins in faster than a refusal comes back"
  })
  void repliesThatFitAWrongLimitDoNotLeaveThePaceLow(
      Family family, boolean retryAfter, long seed, String trap) {
    Family.Outcome outcome = family.run(seed, retryAfter);
    assertThat(outcome.ofIdeal()).as(trap).isGreaterThanOrEqualTo(family.leastOfIdeal());
    assertThat(outcome.refused()).as(trap).isLessThanOrEqualTo(family.mostRefused());
  }

  /** Three strays fall among the first hundred requests, just where a slow bucket would refuse. */
  @Test
  void straysDuringASearchDoNotPassForASlowBucket() {
    assertThat(Family.STRAYS_AND_RATE.run(2079, false).ofIdeal()).isGreaterThanOrEqualTo(0.85);
  }

  @ParameterizedTest
  @CsvSource({"NO_LIMIT", "STRAYS_ALONE", "IN_FLIGHT", "LOWERED", "RAISED", "MINUTE_QUOTA"})
  void otherGatewaysGetTheirTargets(Family family) {
    Sweep.Row row = Sweep.Row.of(family, false, 3, 1);
    assertThat(row.slowest().ofIdeal()).isGreaterThanOrEqualTo(family.leastOfIdeal());
    assertThat(row.mostRefused().refused()).isLessThanOrEqualTo(family.mostRefused());
  }
}
