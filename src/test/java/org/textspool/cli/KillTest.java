package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

/** Kills real JVMs at seeded random points. {@code scripts/kill-test} raises the number. */
@Tag("slow")
class KillTest extends Scene {
  private static final int KILLS = Integer.getInteger("kills", 4);
  private static final int WORKERS = 8;

  @ParameterizedTest
  @ValueSource(strings = {"resend", "hold"})
  void nothingIsLostAndEveryDuplicateWasAnnounced(String policy) throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    List<String> texts = queue.fill(KILLS * 200 + 200);
    gateway.answer(request -> Response.okAfter(Math.floorMod(request.text().hashCode(), 20)));
    gateway.holdAfter(texts.size() - 20);
    for (int kill = 0; kill < KILLS; kill++) {
      int doubts = queue.history("in-doubt").size();
      int target = gateway.acceptedCount() + 1 + random.nextInt(100);
      Cli.Child child = start("--workers", WORKERS, "--in-doubt", policy);
      // Every fourth kill is timed from the start, so that some fall into start-up and recovery.
      long deadline =
          System.nanoTime() + (kill % 4 == 3 ? random.nextInt(900) : 60_000) * 1_000_000L;
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () ->
                  gateway.acceptedCount() >= target
                      || gateway.isHolding()
                      || System.nanoTime() > deadline);
      assertThat(child.process().isAlive()).isTrue();
      child.kill();
      assertThat(queue.history("in-doubt").size() - doubts).isLessThanOrEqualTo(WORKERS);
    }
    gateway.release();
    assertThat(run("--workers", WORKERS, "--in-doubt", policy).exit()).isIn(0, 3);

    List<String> inDoubt = queue.recorded("in-doubt");
    List<String> held = queue.held().stream().map(name -> name.replace(".json", "")).toList();
    Set<String> lost = new HashSet<>(texts);
    gateway.texts().forEach(lost::remove);
    held.forEach(lost::remove);
    System.out.printf(
        "%s: %d kills, %d messages, %d lost, %d in doubt, %d duplicates, %d held%n",
        policy,
        KILLS,
        texts.size(),
        lost.size(),
        inDoubt.size(),
        gateway.duplicates().size(),
        held.size());
    assertThat(lost).isEmpty();
    assertThat(queue.waiting()).isEmpty();
    assertThat(inDoubt).isNotEmpty().containsAll(held);
    List<String> unexplained = new ArrayList<>(gateway.duplicates());
    if (policy.equals("resend")) {
      inDoubt.forEach(unexplained::remove);
    }
    assertThat(unexplained).isEmpty();
    List<String> sent = queue.recorded("sent");
    assertThat(new HashSet<>(gateway.texts()).containsAll(sent)).isTrue();
    assertThat(Stream.concat(sent.stream(), held.stream()).sorted().toList())
        .isEqualTo(texts.stream().sorted().toList());
  }
}
