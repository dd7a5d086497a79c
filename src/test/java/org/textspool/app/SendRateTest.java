package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SendRateTest {
  private static final Instant START = Instant.parse("2026-12-01T09:00:00Z");

  private final SendRate rate = new SendRate();

  @Test
  void aSlowRateIsSteadyAndNotNone() {
    sample(0, 300, second -> second / 6);

    assertThat(at(300).points().subList(12, 60))
        .allSatisfy(point -> assertThat(point.perMinute()).isEqualTo(10));
  }

  @Test
  void aFastRateIsFollowedAtOnce() {
    sample(0, 65, second -> Math.max(0, second - 60) * 100);

    assertThat(at(65).perMinute()).isEqualTo(6000);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 2500})
  void aBurstLeavesNoTail(int messages) {
    sample(0, 90, second -> second < 65 ? 0 : messages);

    assertThat(at(90).points()).filteredOn(point -> point.perMinute() > 0).hasSize(1);
  }

  @Test
  void aCountThatFellBackMakesNoNegativeRate() {
    sample(0, 60, second -> second < 30 ? 1000 + second : second);

    assertThat(at(60).points())
        .isNotEmpty()
        .allSatisfy(point -> assertThat(point.perMinute()).isEqualTo(60));
  }

  @Test
  void anHourIsKeptAndAnOldRateIsNotCalledThePresentOne() {
    sample(0, 7200, second -> second);

    assertThat(at(7200).points().get(0).time()).isEqualTo(START.plusSeconds(3600));
    assertThat(at(7260).perMinute()).isNull();
  }

  private void sample(int from, int until, IntUnaryOperator sentBy) {
    for (int second = from; second <= until; second += 5) {
      rate.add(START.plusSeconds(second), sentBy.applyAsInt(second));
    }
  }

  private SendRate.View at(int second) {
    return rate.view(START.plusSeconds(second));
  }
}
