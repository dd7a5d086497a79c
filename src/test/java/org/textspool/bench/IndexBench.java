package org.textspool.bench;

import static org.awaitility.Awaitility.await;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.textspool.message.FileName;
import org.textspool.spool.QueueLayout;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.util.Disk;

/** Times the commands that look into a large queue. Arguments: waiting files, and history lines. */
public final class IndexBench {
  private static final int DAYS = 90;
  private static final int PEOPLE = 80_000;

  private final Path folder;
  private final Path queue;
  private final int files;
  private final int lines;

  private IndexBench(Path folder, int files, int lines) {
    this.folder = folder;
    this.queue = folder.resolve("queue");
    this.files = files;
    this.lines = lines;
  }

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("textspool-bench");
    try {
      new IndexBench(
              folder,
              args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000,
              args.length > 1 ? Integer.parseInt(args[1]) : 5_000_000)
          .run();
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private void run() throws Exception {
    new QueueLayout(queue).prepare();
    time("warming the launcher", 1, "status");
    time("start-up: status, empty queue", 3, "status");
    fillQueue();
    fillHistory();
    System.out.printf("%,d waiting files and %,d history lines%n", files, lines);
    time("building the history's index", 1, "report");
    time("building the files' index", 1, "status");
    System.out.printf(
        "index: %,d MB%n", PathUtils.sizeOfDirectory(queue.resolve(".textspool/index")) >> 20);
    ask("alone");
    time("sweeping: hold, by name", 1, "hold", FileName.forNew(id(0, 1)).toString());
    try (FakeGateway gateway = new FakeGateway();
        Cli cli = new Cli()) {
      Cli.Child watcher =
          cli.start("run", "--queue", queue, "--url", gateway.url(), "--watch", "--rate", "50/s");
      await()
          .atMost(Duration.ofMinutes(10))
          .until(
              () ->
                  gateway.acceptedCount() > 0
                      && (files <= 2000
                          || Disk.list(queue.resolve(".textspool/index"))
                              .toString()
                              .contains(".kept")));
      ask("beside a watcher");
      time("hold, by id", 1, "hold", id(0, files - 2));
      watcher.signal("TERM");
      watcher.finish().expect(0);
    }
  }

  private void ask(String when) throws Exception {
    System.out.println(when + ":");
    time("status", 3, "status");
    time("find a number", 3, "find", number(4321));
    time("find a part of a ref", 3, "find", "-" + (lines / 2 + 1));
    time("find an id", 3, "find", id(1, lines / 3));
    time("show", 3, "show", id(0, files - 1));
    time("list", 3, "list");
    time("list, last page", 3, "list", "--offset", String.valueOf(Math.max(0, files - 100)));
    time("list --sent", 3, "list", "--sent");
    time("list --json", 3, "list", "--json");
    time(
        "report of a month",
        3,
        "report",
        "--by",
        "day",
        "--month",
        YearMonth.now(ZoneOffset.UTC).minusMonths(1).toString());
  }

  /** Prints the medians of the time on the clock and on the processor. */
  private void time(String what, int runs, String... arguments) throws Exception {
    double[] wall = new double[runs];
    double[] cpu = new double[runs];
    List<String> command =
        new ArrayList<>(
            List.of(
                "bash",
                "-c",
                "TIMEFORMAT='%R %U %S'; time sh \"$@\" >/dev/null",
                "-",
                Cli.HOME + "/bin/textspool"));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--queue", queue.toString()));
    for (int i = 0; i < runs; i++) {
      Path times = folder.resolve("times");
      if (new ProcessBuilder(command).redirectError(times.toFile()).start().waitFor() != 0) {
        throw new IllegalStateException(what + ": " + Files.readString(times));
      }
      double[] seconds =
          Stream.of(Files.readString(times).strip().replace(',', '.').split(" "))
              .mapToDouble(Double::parseDouble)
              .toArray();
      wall[i] = seconds[0];
      cpu[i] = seconds[1] + seconds[2];
    }
    Arrays.sort(wall);
    Arrays.sort(cpu);
    System.out.printf("  %-32s %6.2f s, processor %6.2f s%n", what, wall[runs / 2], cpu[runs / 2]);
  }

  private void fillQueue() throws IOException {
    for (int i = 0; i < files; i++) {
      Files.writeString(
          FileName.forNew(id(0, i)).in(queue),
          "{\"to\":\"%s\",\"text\":\"Your order is on its way.\",\"ref\":\"order-%d\"}"
              .formatted(number(i), lines + i));
    }
  }

  private void fillHistory() throws IOException {
    Path history = Files.createDirectories(queue.resolve(".textspool/history"));
    Instant today = Instant.now().truncatedTo(ChronoUnit.DAYS);
    int perDay = Math.max(1, (lines + DAYS - 1) / DAYS);
    for (int day = 0; day * perDay < lines; day++) {
      Instant start = today.minus(Duration.ofDays(DAYS - day));
      Path file = history.resolve(start.toString().substring(0, 10) + ".jsonl");
      try (BufferedWriter out = Files.newBufferedWriter(file)) {
        for (int i = day * perDay; i < Math.min(lines, (day + 1) * perDay); i++) {
          String id = id(1, i);
          out.write(
              "{\"time\":\""
                  + start.plusMillis(i % perDay * 86_400_000L / perDay)
                  + "\",\"event\":\""
                  + (i % 50 == 0 ? "failed" : "sent")
                  + "\",\"id\":\""
                  + id
                  + "\",\"file\":\"textspool-"
                  + id
                  + ".json\",\"execution\":1,\"attempt\":1,\"gateway\":\"default\",\"to\":\""
                  + number(i)
                  + "\",\"ref\":\"order-"
                  + i
                  + "\",\"textSha256\":\""
                  + "0".repeat(64)
                  + "\",\"segments\":1,\"encoding\":\"gsm-7\"}\n");
        }
      }
      Files.setLastModifiedTime(file, FileTime.from(start.plus(Duration.ofHours(22))));
    }
  }

  private static String id(int kind, int number) {
    return new UUID(number * 0x9E3779B97F4A7C15L, kind * 0x1000000000L + number).toString();
  }

  /** 555-0100 to 555-0199 are kept for fiction in every area. */
  private static String number(int message) {
    int person = message % PEOPLE;
    return "+1" + (200 + person / 100) + "5550" + (100 + person % 100);
  }
}
