package org.textspool.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.RateGate;
import org.textspool.testing.TestQueue;

/** {@code scripts/soak}: a watcher under steady producers, an outage and a limit that changes. */
public final class Soak {
  private static final int OUTAGE_MINUTE = 5;
  private static final Map<Integer, Integer> LIMIT_FROM_MINUTE = Map.of(9, 25, 12, 150);

  private Soak() {}

  public static void main(String[] args) throws Exception {
    int minutes = args.length == 0 ? 20 : Integer.parseInt(args[0]);
    Path folder = Files.createTempDirectory("textspool-soak");
    TestQueue queue = TestQueue.in(folder);
    RateGate gate = new RateGate(100, 20);
    try (FakeGateway gateway = new FakeGateway();
        Cli cli = new Cli()) {
      Cli.Child watcher =
          cli.start(
              "run",
              "--watch",
              "--queue",
              queue,
              "--url",
              gateway.url(),
              "--workers",
              16,
              "--json");
      int produced = 0;
      for (int minute = 0; minute < minutes; minute++) {
        if (LIMIT_FROM_MINUTE.containsKey(minute)) {
          gate.setLimit(LIMIT_FROM_MINUTE.get(minute));
        }
        gateway.answer(
            minute == OUTAGE_MINUTE ? request -> FakeGateway.Response.of(502, "down") : gate);
        produced = produceForAMinute(queue, produced);
        System.out.printf(
            "minute %2d: %6d queued, %6d sent, %s%n",
            minute + 1, produced, gateway.acceptedCount(), footprint(watcher, queue));
      }
      int all = produced;
      await().atMost(Duration.ofMinutes(10)).until(() -> gateway.acceptedCount() >= all);
      watcher.signal("TERM");
      watcher.finish().expect(0);
      System.out.printf(
          "%d queued, %d lost, %d twice, %d refused%n",
          all,
          all - Set.copyOf(gateway.texts()).size(),
          gateway.duplicates().size(),
          gate.refused());
      assertThat(Set.copyOf(gateway.texts())).hasSize(all).hasSize(gateway.acceptedCount());
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  /** Forty a second, half of them written in place, and a pause in which the execution ends. */
  private static int produceForAMinute(TestQueue queue, int before) throws Exception {
    int count = before;
    for (int tick = 0; tick < 55 * 20; tick++) {
      queue.add("m" + count++, TestQueue.ANN);
      Files.writeString(
          queue.root().resolve("send_" + count), "To: " + TestQueue.BOB + "\n\nm" + count++);
      Thread.sleep(50);
    }
    Thread.sleep(5000);
    return count;
  }

  private static String footprint(Cli.Child watcher, TestQueue queue) throws Exception {
    long pid = watcher.process().pid();
    String classes =
        Programs.run(Path.of(System.getProperty("java.home"), "bin/jmap"), "-histo:live", pid)
            .strip();
    long live = Long.parseLong(classes.substring(classes.lastIndexOf(' ') + 1));
    long resident = Long.parseLong(Programs.run("ps", "-o", "rss=", "-p", pid).strip());
    return "live heap %.1f MiB, resident %d MiB, journal %d KiB"
        .formatted(
            live / 1048576.0,
            resident / 1024,
            Files.size(queue.root().resolve(".textspool/journal")) / 1024);
  }
}
