package org.textspool.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GroupRateTest {
  /** A node may use its moment 15 ms late, and the database makes good another 10 ms. */
  @Test
  void aGroupsMarginIsMoreThanItsNodesMayBeLate() {
    assertThat(Rate.parse("200/s").gapInGroup().multipliedBy(200))
        .isEqualTo(Duration.ofMillis(1035));
  }
}
