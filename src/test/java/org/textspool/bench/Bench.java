package org.textspool.bench;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.RateGate;

/** {@code scripts/bench}: each case beside the earlier release and its ideal, in one run. */
public final class Bench {
  private static final FakeGateway.Script AT_ONCE = request -> FakeGateway.Response.OK;
  private static final Duration HOUR = Duration.ofHours(1);
  private static final List<Release> RELEASES = List.of(Release.CURRENT, Release.EARLIER);
  private static final List<Case> CASES =
      List.of(
          new Case(
              "latency",
              20_000,
              64,
              20_000 * 0.05 / 64,
              () -> request -> FakeGateway.Response.okAfter(50)),
          new Case(
              "skew",
              6000,
              32,
              6000 * (0.98 * 0.02 + 0.02) / 32,
              () ->
                  request ->
                      FakeGateway.Response.okAfter(request.text().matches(".*[27]5") ? 1000 : 20)),
          new Case("known-rate", 4000, 64, 20, () -> new RateGate(200, 20), "--rate", "200/s"),
          new Case("unknown-rate", 6000, 64, 30, () -> new RateGate(200, 20)),
          new Case("slow-rate", 175, 4, 35, () -> new RateGate(5, 20)),
          new Case("slow-long", 500, 4, 100, () -> new RateGate(5, 20)),
          new Case("stray", 6000, 8, 30, Bench::stray),
          new Case("capacity", 6000, 64, 6000 * 0.05 / 16, () -> capacity(16, 50)),
          new Case("small", 15, 2, 0, () -> AT_ONCE),
          new Case("short", 4000, 64, 0, () -> AT_ONCE),
          new Case("flat-out", 100_000, 64, 0, () -> AT_ONCE));

  private Bench() {}

  private record Case(
      String name,
      int messages,
      int workers,
      double idealSeconds,
      Supplier<FakeGateway.Script> gateway,
      String... flags) {}

  private interface Measurement {
    void run() throws Exception;
  }

  public static void main(String[] args) throws Exception {
    Map<String, Measurement> all = new LinkedHashMap<>();
    CASES.forEach(each -> all.put(each.name(), () -> compare(each)));
    all.put("drop", Bench::drop);
    all.put("everything", Bench::everything);
    all.put("million", Bench::million);
    all.put(
        "campaign",
        () ->
            CampaignBench.measure(
                Integer.getInteger("rows", 100_000),
                (step, figures) -> print("campaign", step, figures)));
    all.put("group", Bench::group);
    all.put("group-rate", Bench::groupRate);
    if (!all.keySet().containsAll(List.of(args))) {
      System.err.println("The cases are " + all.keySet());
      System.exit(2);
    }
    // The gateway runs in this JVM, and must be as warm for the first sender as for the last.
    Trial.of(20_000, AT_ONCE, new PlainPool(64));
    for (String name : args.length == 0 ? all.keySet() : List.of(args)) {
      all.get(name).run();
    }
  }

  private static void compare(Case each) throws Exception {
    Duration limit =
        each.idealSeconds() == 0 ? HOUR : Duration.ofSeconds((long) each.idealSeconds() * 2);
    for (Release release : RELEASES) {
      print(
          each.name(),
          release.name(),
          Trial.of(
                  each.messages(),
                  each.gateway().get(),
                  release.sender(1, each.workers(), limit, each.flags()))
              .describe(each.idealSeconds()));
    }
    if (each.name().matches("latency|skew|flat-out")) {
      print(
          each.name(),
          "pool",
          Trial.of(each.messages(), each.gateway().get(), new PlainPool(each.workers()))
              .describe(each.idealSeconds()));
    }
    if (each.name().equals("flat-out")) {
      print(
          each.name(),
          "floor",
          Trial.of(each.messages(), AT_ONCE, Floor.sender(each.workers())).describe(0));
    }
  }

  /** Files that come further apart than an execution lingers each pay for the start of one. */
  private static void drop() throws Exception {
    for (Release release : RELEASES) {
      print(
          "drop",
          release.name(),
          "70 ms apart: " + DropToRequest.measure(release, 200, Duration.ofMillis(70)));
      print(
          "drop",
          release.name(),
          "3 s apart: " + DropToRequest.measure(release, 7, Duration.ofSeconds(3)));
    }
  }

  private static void everything() throws Exception {
    for (int workers : List.of(10, 64)) {
      print("everything", workers + " workers", EverythingOn.measure(workers * 300, workers, 50));
    }
  }

  /** The launcher's heap is 256 MiB. */
  private static void million() throws Exception {
    for (int messages : List.of(100_000, 1_000_000)) {
      Trial.Result result = Trial.of(messages, AT_ONCE, Release.CURRENT.sender(1, 64, HOUR));
      print(
          "million",
          String.valueOf(messages),
          "%s, %.0f us each".formatted(result.describe(0), result.seconds() * 1e6 / messages));
    }
  }

  private static void group() throws Exception {
    try (Postgres postgres = new Postgres()) {
      String[] joined = {"--database", postgres.url()};
      for (int nodes = 1; nodes <= 3; nodes++) {
        print(
            "group",
            nodes + " nodes",
            Trial.of(
                    2400,
                    request -> FakeGateway.Response.okAfter(200),
                    Release.CURRENT.sender(nodes, 16, HOUR, joined))
                .describe(2400 * 0.2 / 16 / nodes));
      }
      double alone = Trial.of(5000, AT_ONCE, Release.CURRENT.sender(1, 1, HOUR)).seconds();
      double inGroup =
          Trial.of(5000, AT_ONCE, Release.CURRENT.sender(1, 1, HOUR, joined)).seconds();
      print(
          "group",
          "1 worker",
          "%.2f ms a message alone and %.2f ms in a group".formatted(alone / 5, inGroup / 5));
    }
  }

  private static void groupRate() throws Exception {
    try (Postgres postgres = new Postgres()) {
      Trial.Sender nodes =
          Release.CURRENT.sender(3, 16, HOUR, "--database", postgres.url(), "--rate", "200/s");
      print("group-rate", "3 nodes", Trial.of(4000, new RateGate(200, 20), nodes).describe(20));
    }
  }

  private static void print(String name, String who, String figures) {
    System.out.printf("%-13s %-9s %s%n", name, who, figures);
  }

  private static FakeGateway.Script stray() {
    Random random = new Random(1);
    return request ->
        random.nextInt(100) == 0
            ? FakeGateway.Response.of(429, "slow down")
            : FakeGateway.Response.okAfter(40);
  }

  private static FakeGateway.Script capacity(int atOnce, int latencyMillis) {
    Semaphore room = new Semaphore(atOnce);
    return request -> {
      if (!room.tryAcquire()) {
        return FakeGateway.Response.of(503, "busy");
      }
      try {
        return FakeGateway.Response.okAfter(latencyMillis);
      } finally {
        room.release();
      }
    };
  }
}
