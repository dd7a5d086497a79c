package org.textspool.pacing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.pacing.SimulatedGateway.OK;
import static org.textspool.pacing.SimulatedGateway.UNLIMITED;
import static org.textspool.pacing.Simulation.SECOND;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacerTest {
  private static final Duration ONE_SECOND = Duration.ofSeconds(1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"16|rate is set to 60/s", "4|rate is set to 60/s, but all workers are busy"})
  void thePaceSaysWhatHoldsItBack(int workers, String why) {
    Simulation pool = new Simulation(Rate.parse("60/s"), workers, 0.1, UNLIMITED, 1);
    pool.send(300);
    assertThat(pool.pacer.pace().why()).isEqualTo(why);
  }

  @Test
  void afterAStartOrARestTheRateCountsFromTheFirstReply() {
    Rate rate = Rate.parse("1/s");
    Pacer pacer = new Pacer(rate, new EvenLimiter(rate), 4, ONE_SECOND);
    for (long start : List.of(0L, 60 * SECOND)) {
      long reply = start + SECOND / 2;
      pacer.finish((Permit) pacer.admit(start, 1), reply, OK);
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
  @CsvSource({"7,7", "9999,60"})
  void retryAfterPausesTheWholePoolUpToTheCap(int asked, int honoured) {
    Pacer pacer = new Pacer(null, Limiter.UNLIMITED, 8, Duration.ofSeconds(60));
    pacer.finish((Permit) pacer.admit(0, 1), 0, SimulatedGateway.refusal(asked));
    assertThat(pacer.admit(0, 1)).isEqualTo(new Admission.Wait(honoured * SECOND));
  }

  @ParameterizedTest
  @CsvSource({"2", "4", "64", "1000"})
  void everyWorkerSendsWithinASecondThoughNoReplyComes(int workers) {
    Pacer pacer = new Pacer(null, Limiter.UNLIMITED, workers, ONE_SECOND);
    long now = 0;
    for (int sent = 0; sent < workers; sent++) {
      while (pacer.admit(now, 1) instanceof Admission.Wait wait) {
        now += wait.nanos();
      }
    }
    assertThat(now).isLessThanOrEqualTo(SECOND);
  }

  @Test
  void theStartCostsLittleWhereThereIsNoLimit() {
    Simulation pool = new Simulation(null, 64, 0.05, UNLIMITED, 1);
    pool.send(6400);
    double warm = pool.send(6400);
    pool.pacer.rampUp();
    assertThat(pool.send(6400) - warm).isLessThan(0.15);
  }

  @Test
  void oneSlowReplyDoesNotHoldUpTheStart() {
    Pacer pacer = new Pacer(null, Limiter.UNLIMITED, 8, ONE_SECOND);
    assertThat(pacer.admit(0, 1)).isInstanceOf(Permit.class);
    pacer.finish((Permit) pacer.admit(SECOND / 10, 1), SECOND / 8, OK);
    assertThat(pacer.admit(SECOND / 8, 1)).isInstanceOf(Permit.class);
  }

  @ParameterizedTest
  @CsvSource({"1,1", "30,0"})
  void aCommittedRequestSitsOutOnlyAShortPause(int asked, int waits) {
    Pacer pacer = new Pacer(null, Limiter.UNLIMITED, 8, Duration.ofSeconds(60));
    Permit first = (Permit) pacer.admit(0, 1);
    Permit second = (Permit) pacer.admit(SECOND / 10, 1);
    pacer.finish(first, SECOND / 10, SimulatedGateway.refusal(asked));
    assertThat(pacer.delayBeforeSending(second, SECOND / 10)).isEqualTo(waits * SECOND);
  }

  @ParameterizedTest
  @CsvSource({"0,30,4", "0,30,64", "5,5,8", "200,5,8"})
  void aFewRefusalsInARowDoNotLeaveThePaceLow(int before, int refusals, int workers) {
    AtomicInteger requests = new AtomicInteger(-before);
    SimulatedGateway gateway =
        (seconds, inFlight) -> {
          int number = requests.getAndIncrement();
          return number >= 0 && number < refusals ? SimulatedGateway.refusal(0) : OK;
        };
    Simulation pool = new Simulation(null, workers, 0.05, gateway, 1);
    assertThat(pool.send(before + 20 * workers * 4)).isLessThan(12);
    assertThat(pool.send(20 * workers)).isLessThan(1.2);
  }

  @Test
  void aGatewayThatThrottlesEverythingIsDownUntilItTakesAMessage() {
    Pacer pacer = new Pacer(null, Limiter.UNLIMITED, 8, ONE_SECOND);
    long now = 0;
    int probes = 0;
    while (now < 60 * SECOND) {
      Admission answer = pacer.admit(now, 1);
      if (answer instanceof Permit permit) {
        pacer.finish(permit, now, SimulatedGateway.refusal(1));
        probes++;
      } else {
        now += ((Admission.Wait) answer).nanos();
      }
    }
    assertThat(probes).isLessThan(20);
    assertThat(pacer.isDown()).isTrue();
    assertThat(pacer.troubleFor(now)).isEqualTo(Duration.ofNanos(now / 2));
    pacer.finish((Permit) pacer.admit(now, 1), now, OK);
    assertThat(pacer.isDown()).isFalse();
    assertThat(pacer.troubleFor(now)).isZero();
  }

  @Test
  void aGatewayThatClosesAtFullSpeedRefusesAboutOneRoundOfRequests() {
    AtomicInteger requests = new AtomicInteger();
    SimulatedGateway gateway =
        (seconds, inFlight) ->
            requests.incrementAndGet() > 2000 && seconds < 20 ? SimulatedGateway.refusal(0) : OK;
    Simulation pool = new Simulation(null, 32, 0.01, gateway, 1);
    pool.send(2100);
    assertThat(pool.refused).isLessThan(32 + 10);
  }

  @Test
  void afterAnOutageOneRequestGoesAlone() {
    Simulation pool = new Simulation(null, 8, 0.05, UNLIMITED, 1);
    pool.send(100);
    pool.pacer.rampUp();
    pool.send(100);
    assertThat(pool.arrivals.get(101) - pool.arrivals.get(100)).isGreaterThan(SECOND / 25);
  }

  @Test
  void aRequestThatMayHaveArrivedLateKeepsItsPlaceInTheWindow() {
    Pacer pacer = new Pacer(Rate.parse("100/s"), Limiter.UNLIMITED, 8, ONE_SECOND);
    long millisecond = SECOND / 1000;
    pacer.finish((Permit) pacer.admit(0, 1), 20 * millisecond, OK);
    pacer.finish((Permit) pacer.admit(SECOND, 1), SECOND + 80 * millisecond, OK);
    long now = 2 * SECOND + 20 * millisecond;
    assertThat(pacer.delayBeforeSending((Permit) pacer.admit(now, 1), now))
        .isBetween(40 * millisecond, 50 * millisecond);
  }

  @Test
  void permitsThatLeaveLateDoNotOverfillAWindow() {
    Rate rate = Rate.parse("100/s");
    Pacer pacer = new Pacer(rate, Limiter.UNLIMITED, 8, ONE_SECOND);
    Random random = new Random(1);
    List<Long> left = new ArrayList<>();
    long now = 0;
    while (left.size() < 1000) {
      Permit permit = new Permit(now, 1, Limiter.Slot.NOW);
      now += random.nextInt(50) == 0 ? random.nextInt(40_000_000) : 0;
      for (long wait = 1; wait > 0; now += wait) {
        wait = pacer.delayBeforeSending(permit, now);
      }
      left.add(now);
    }
    IntStream.range(100, left.size())
        .forEach(
            i -> assertThat(left.get(i) - left.get(i - 100)).isGreaterThan(SECOND + SECOND / 60));
  }
}
