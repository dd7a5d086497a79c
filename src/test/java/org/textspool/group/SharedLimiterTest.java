package org.textspool.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/** Three nodes in simulated time, whose attempts take a while to be committed. */
class SharedLimiterTest {
  private static final long MILLI = 1_000_000;
  private static final int SECONDS = 30;

  private final Random random = new Random(1);
  private final List<Long> departures = new ArrayList<>();
  private long now;
  private long free;

  private record Request(Limiter.Slot slot, long committed) {}

  @ParameterizedTest
  @CsvSource({"2, 0, 0.95", "2, 120, 0.9", "90, 0, 0.9", "40, 300, 0.8"})
  void slowOrStalledCommitsNeverBreakTheRate(int commitMillis, int stallMillis, double share) {
    List<Limiter> nodes = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      nodes.add(new SharedLimiter(this::book, Rate.parse("200/s")));
    }
    List<Request> requests = new ArrayList<>();
    long stalledUntil = 0;
    for (; now < SECONDS * 1000 * MILLI; now += MILLI) {
      stalledUntil = random.nextInt(3000) == 0 ? now + stallMillis * MILLI : stalledUntil;
      for (Limiter node : nodes) {
        if (node.tryTake(now, 1) == 0) {
          long commit = (commitMillis + random.nextInt(10)) * MILLI;
          requests.add(new Request(node.lastTaken(), Math.max(now, stalledUntil) + commit));
        }
      }
      requests.removeIf(
          request ->
              request.committed() <= now && request.slot().waitAt(now) == 0 && departures.add(now));
    }

    assertThat(departures).hasSizeGreaterThan((int) (share * 200 * SECONDS));
    for (int i = 200; i < departures.size(); i++) {
      assertThat(departures.get(i) - departures.get(i - 200)).isGreaterThan(1000 * MILLI);
    }
  }

  private CompletableFuture<Long> book(long asked, Duration length) {
    long start = Math.max(asked, free);
    free = start + length.toNanos();
    return CompletableFuture.completedFuture(start);
  }
}
