package org.textspool.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.textspool.testing.Cli;

/** A build of textspool, run as a user runs it. */
record Release(String name, Path home) {
  static final Release CURRENT = new Release("this", Cli.HOME);
  static final Release EARLIER =
      new Release("93a96d6", Path.of("target/release-93a96d6/target/cli").toAbsolutePath());

  /** What a process took, from its start to its end. */
  record Usage(double seconds, double cpuSeconds, long peakMib) {
    static final Usage UNKNOWN = new Usage(0, 0, 0);
  }

  Cli cli() throws IOException, InterruptedException {
    Cli cli = new Cli().launchWith("sh", home.resolve("bin/textspool").toString());
    // The first start writes the class-data archive.
    cli.run("--version").expect(0);
    return cli;
  }

  /** A run that is still going after the limit is killed, and shows as messages unsent. */
  Trial.Sender sender(int nodes, int workers, Duration limit, String... flags) {
    return (queue, url) -> {
      try (Cli cli = cli()) {
        long began = System.nanoTime();
        List<Cli.Child> children = new ArrayList<>();
        for (int i = 0; i < nodes; i++) {
          children.add(
              cli.start(
                  "run", "--queue", queue, "--url", url, "--workers", workers, List.of(flags)));
        }
        Usage usage = watch(children.get(0).process(), began, limit);
        for (Cli.Child child : children.subList(1, nodes)) {
          child.finish().expect(0);
        }
        return usage;
      }
    };
  }

  /** Linux keeps both figures only while the process lives, so they are read as it goes. */
  static Usage watch(Process process, long began, Duration limit) throws InterruptedException {
    double cpu = 0;
    long peak = 0;
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)
        && System.nanoTime() - began < limit.toNanos()) {
      cpu =
          Math.max(
              cpu, process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0);
      peak = Math.max(peak, peakMib(process));
    }
    return new Usage((System.nanoTime() - began) / 1e9, cpu, peak);
  }

  private static long peakMib(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
          .sum();
    } catch (IOException e) {
      return 0;
    }
  }
}
