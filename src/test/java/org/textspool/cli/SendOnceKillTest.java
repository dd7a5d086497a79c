package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** Kills real JVMs at seeded random points, while copies of what went keep arriving. */
@Tag("slow")
class SendOnceKillTest extends Scene {
  private static final int KILLS = Integer.getInteger("kills", 2);

  @Test
  void eachKeyGoesOnceOrIsHeldInDoubt() throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    List<String> keys = IntStream.range(0, 40 * KILLS + 40).mapToObj(i -> "k" + i).toList();
    Object[] options = {"--workers", 8, "--in-doubt", "hold", "--history", "off"};
    gateway.answer(
        request -> FakeGateway.Response.okAfter(Math.floorMod(request.text().hashCode(), 20)));
    gateway.holdAfter(keys.size() - 10);
    for (int kill = 0; kill < KILLS; kill++) {
      export(keys, kill);
      int target = gateway.acceptedCount() + 1 + random.nextInt(20);
      Cli.Child child = start(options);
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () ->
                  gateway.acceptedCount() >= target
                      || gateway.isHolding()
                      || !child.process().isAlive());
      assertThat(child.process().isAlive())
          .as(Files.readString(child.err()) + Files.readString(child.out()))
          .isTrue();
      child.kill();
    }
    gateway.release();
    export(keys, KILLS);
    assertThat(run(options).count("duplicate")).isPositive();

    assertThat(gateway.duplicates()).isEmpty();
    assertThat(queue.waiting()).isEmpty();
    Set<String> accounted = new HashSet<>(gateway.texts());
    queue.held().forEach(name -> accounted.add(name.split("-", 2)[0]));
    assertThat(accounted).containsExactlyInAnyOrderElementsOf(keys);
  }

  private void export(List<String> keys, int round) throws IOException {
    for (String key : keys) {
      queue.put(key + "-" + round + ".json", TestQueue.json(TestQueue.ANN, key, "dedupKey", key));
    }
  }
}
