package org.textspool.pacing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.pacing.Simulation.SECOND;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private Map<String, Double> learnt = Map.of();
  private int minute;
  private int limit = 50;
  private final SimulatedGateway gateway = SimulatedGateway.sliding(time -> limit, 1, true);

  private Simulation startByCron(SimulatedGateway against) {
    Simulation pool = new Simulation(null, 32, 0.04, against, minute);
    pool.now = minute++ * 60 * SECOND;
    pool.pacer.resume(learnt);
    return pool;
  }

  private Simulation runByCron(SimulatedGateway against, int messages) {
    Simulation pool = startByCron(against);
    pool.send(messages);
    learnt = pool.pacer.learnt();
    return pool;
  }

  @Test
  void nothingIsLearntFromAGatewayThatNeverRefuses() {
    runByCron(SimulatedGateway.UNLIMITED, 500);
    assertThat(learnt).isEmpty();
  }

  @Test
  void theNextRunStartsAtTheLearntRate() {
    assertThat(runByCron(gateway, 300).refused).isPositive();
    Simulation next = startByCron(gateway);
    assertThat(next.send(300)).isLessThan(300 / 50.0 / 0.95);
    assertThat(next.refused).isZero();
  }

  @Test
  void theNextRunKeepsToTheLearntRequestsInFlight() {
    runByCron(SimulatedGateway.capacity(6, false), 300);
    Simulation next = runByCron(SimulatedGateway.capacity(6, false), 300);
    assertThat(next.refused).isZero();
    assertThat(next.pacer.pace().concurrency()).isEqualTo(6);
  }

  @Test
  void theStoredNumbersKeepTheirNamesAndMeanings() {
    learnt =
        Map.of(
            "rate", 40.0,
            "rateKind", 3.0,
            "burst", 12.0,
            "secondsUntilRateProbe", 20.0,
            "rateProbeDoublings", 0.0,
            "inFlight", 5.0,
            "repliesUntilInFlightProbe", 700.0);
    Pacer pacer = startByCron(gateway).pacer;
    assertThat(pacer.pace().perSecond()).isBetween(39.0, 40.0);
    assertThat(pacer.pace().concurrency()).isEqualTo(5);
    assertThat(pacer.learnt()).containsAllEntriesOf(learnt);
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 50, 120})
  void manyShortRunsFollowTheLimitAndAreRarelyRefused(int later) {
    runByCron(gateway, 300);
    limit = later;
    int refused = 0;
    for (int run = 0; run < 25; run++) {
      refused += runByCron(gateway, 200).refused;
    }
    assertThat(refused).isLessThan(25 * 200 / 100);
    assertThat(learnt.get("rate")).isBetween(0.93 * later, 1.03 * later);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, -1e300, -1, 0, 1e-300, 1e300})
  void anAbsurdOrMissingValueDoesNoHarm(double absurd) {
    runByCron(gateway, 300);
    Map<String, Double> sound = new HashMap<>(learnt);
    sound.putAll(Map.of("inFlight", 8.0, "repliesUntilInFlightProbe", 500.0));
    for (String name : sound.keySet()) {
      learnt = new HashMap<>(sound);
      learnt.put(name, absurd == 0 ? null : absurd);
      assertThat(startByCron(SimulatedGateway.UNLIMITED).send(100)).as(name).isLessThan(2.5);
    }
  }
}
