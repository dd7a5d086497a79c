package org.textspool.pacing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.pacing.Simulation.OK;
import static org.textspool.pacing.Simulation.SECOND;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.message.SendResult;

class PacerTest {
  private static final Duration ONE_SECOND = Duration.ofSeconds(1);

  @Test
  void aStatedRateIsUsedAndNeverExceeded() {
    Simulation pool = new Simulation(Rate.parse("200/s"), 64, 20);
    assertThat(pool.run(60, () -> pool.limitedTo(200, ONE_SECOND))).isGreaterThan(60 * 190);
    assertThat(pool.refused).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"16|rate is set to 60/s", "4|rate is set to 60/s, but all workers are busy"})
  void thePaceSaysWhatHoldsItBack(int workers, String why) {
    Simulation pool = new Simulation(Rate.parse("60/s"), workers, 100);
    pool.run(10, () -> OK);
    assertThat(pool.pacer.pace().why()).isEqualTo(why);
  }

  @Test
  void afterAStartOrARestTheRateCountsFromTheFirstReply() {
    Rate rate = Rate.parse("1/s");
    Pacer pacer = new Pacer(rate, new EvenLimiter(rate), 4, ONE_SECOND);
    for (long start : List.of(0L, 60 * SECOND)) {
      long reply = start + SECOND / 2;
      pacer.finish((Permit) pacer.admit(start, 1), reply, true, OK);
      assertThat(pacer.admit(reply, 1)).isEqualTo(new Admission.Wait(rate.window().toNanos()));
    }
  }

  @Test
  void aPauseEarnsNoBurst() {
    EvenLimiter limiter = new EvenLimiter(Rate.parse("30/min"));
    assertThat(limiter.tryTake(0, 1)).isZero();
    assertThat(limiter.tryTake(3600 * SECOND, 1)).isZero();
    assertThat(limiter.tryTake(3600 * SECOND, 1)).isBetween(2 * SECOND, 2 * SECOND + SECOND / 20);
  }

  @Property(seed = "1", tries = 100)
  void noWindowHoldsMoreSegmentsThanTheRate(
      @ForAll @IntRange(min = 5, max = 500) int count, @ForAll long seed) {
    Random random = new Random(seed);
    EvenLimiter limiter = new EvenLimiter(new Rate(count, ONE_SECOND));
    List<Long> segments = new ArrayList<>();
    long now = random.nextLong() / 2;
    while (segments.size() < 5 * count) {
      int cost = 1 + random.nextInt(5);
      for (long wait = limiter.tryTake(now, cost); wait > 0; wait = limiter.tryTake(now, cost)) {
        now += wait + random.nextInt(random.nextInt(20) == 0 ? 30_000_000 : 100_000);
      }
      segments.addAll(Collections.nCopies(cost, now));
    }
    IntStream.range(count, segments.size())
        .forEach(
            i ->
                assertThat(segments.get(i) - segments.get(i - count))
                    .isGreaterThanOrEqualTo(SECOND));
  }

  @ParameterizedTest
  @CsvSource({
    "200,64,20,true",
    "200,64,20,false",
    "1000,200,50,true",
    "30,4,100,true",
    "30,16,5,false",
    "10,8,300,true"
  })
  void anUnknownRateIsFound(int limit, int workers, int latency, boolean saysHowLong) {
    Simulation pool = new Simulation(null, workers, latency);
    int taken = pool.run(300, () -> pool.limitedTo(limit, saysHowLong ? ONE_SECOND : null));
    assertThat(taken).isGreaterThan((int) (300 * limit * 0.85));
    assertThat(pool.refused).isLessThan(taken / 50);
  }

  @ParameterizedTest
  @CsvSource({"16,64", "5,20", "1,8", "100,500"})
  void anUnknownCapacityIsFound(int capacity, int workers) {
    Simulation pool = new Simulation(null, workers, 50);
    int taken =
        pool.run(120, () -> pool.inFlight >= capacity ? new SendResult.Throttled("", null) : OK);
    assertThat(taken).isGreaterThan((int) (120 * 20 * capacity * 0.85));
    assertThat(pool.refused).isLessThan(taken / 50);
  }

  @Test
  void thePaceFollowsALimitDownAndUpAgain() {
    Simulation pool = new Simulation(null, 64, 20);
    for (int limit : List.of(200, 40, 400)) {
      pool.run(120, () -> pool.limitedTo(limit, ONE_SECOND));
      assertThat(pool.run(60, () -> pool.limitedTo(limit, ONE_SECOND)))
          .isGreaterThan((int) (60 * limit * 0.85));
    }
  }

  @ParameterizedTest
  @CsvSource({"7,7", "9999,30"})
  void retryAfterPausesTheWholePoolUpToTheCap(int asked, int honoured) {
    Simulation pool = new Simulation(null, 1, 20);
    pool.run(
        40,
        () ->
            pool.requests.isEmpty() ? new SendResult.Throttled("", Duration.ofSeconds(asked)) : OK);
    assertThat(pool.requests.get(1)).isBetween(honoured * SECOND, honoured * SECOND + SECOND / 10);
  }

  @Test
  void anOutageGetsAFewProbesAndThePoolRampsUpAfterIt() {
    Simulation pool = new Simulation(null, 64, 50);
    pool.run(1, () -> OK);
    pool.run(60, () -> new SendResult.Unreachable(""));
    assertThat(pool.refused).isLessThan(64 + 15);
    int before = pool.accepted.size();
    pool.run(11, () -> OK);
    long back = pool.accepted.get(before);
    assertThat(pool.accepted.stream().filter(time -> time >= back && time < back + SECOND / 10))
        .hasSizeLessThan(8);
    assertThat(pool.run(1, () -> OK)).isGreaterThan(1200);
  }
}
