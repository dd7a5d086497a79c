package org.textspool.bench;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.RateGate;

/** {@code scripts/bench}: each case against its ideal and a plain pool, in one run. */
public final class Bench {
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
          new Case("capacity", 6000, 64, 6000 * 0.05 / 16, () -> capacity(16, 50)),
          new Case("flat-out", 100_000, 64, 0, () -> request -> FakeGateway.Response.OK));

  private Bench() {}

  private record Case(
      String name,
      int messages,
      int workers,
      double idealSeconds,
      Supplier<FakeGateway.Script> gateway,
      String... flags) {}

  public static void main(String[] args) throws Exception {
    Set<String> wanted = Set.of(args);
    List<String> known =
        Stream.concat(CASES.stream().map(Case::name), Stream.of("million", "group")).toList();
    if (!known.containsAll(wanted)) {
      System.err.println("The cases are " + known);
      System.exit(2);
    }
    for (Case each : CASES) {
      if (wanted.isEmpty() || wanted.contains(each.name())) {
        compare(each);
      }
    }
    if (wanted.isEmpty() || wanted.contains("million")) {
      million();
    }
    if (wanted.isEmpty() || wanted.contains("group")) {
      group();
    }
  }

  private static void compare(Case each) throws Exception {
    Trial.Result ours =
        Trial.of(
            each.messages(),
            each.gateway().get(),
            Trial.textspool(1, each.workers(), each.flags()));
    Trial.Result pool =
        Trial.of(each.messages(), each.gateway().get(), new PlainPool(each.workers()));
    System.out.printf(
        "%-13s textspool   %s%n%-13s plain pool  %s%n",
        each.name(),
        ours.describe(each.idealSeconds()),
        each.name(),
        pool.describe(each.idealSeconds()));
    if (pool.unsent() == 0) {
      System.out.printf(
          "%-13s textspool takes %.2f times as long as the pool%n",
          each.name(), ours.seconds() / pool.seconds());
    }
  }

  /** The launcher's heap is 256 MiB. */
  private static void million() throws Exception {
    double[] micros = new double[2];
    for (int i = 0; i < 2; i++) {
      int messages = i == 0 ? 100_000 : 1_000_000;
      Trial.Result result =
          Trial.of(messages, request -> FakeGateway.Response.OK, Trial.textspool(1, 64));
      micros[i] = result.seconds() * 1e6 / messages;
      System.out.printf(
          "million       %,9d files %s, %.0f us each%n", messages, result.describe(0), micros[i]);
    }
    System.out.printf(
        "million       a message costs %.2f times as much among 1,000,000%n",
        micros[1] / micros[0]);
  }

  private static void group() throws Exception {
    try (Postgres postgres = new Postgres()) {
      for (int nodes = 1; nodes <= 3; nodes++) {
        Trial.Result result =
            Trial.of(
                2400,
                request -> FakeGateway.Response.okAfter(200),
                Trial.textspool(nodes, 16, "--database", postgres.url()));
        System.out.printf(
            "group         %d nodes     %s%n", nodes, result.describe(2400 * 0.2 / 16 / nodes));
      }
      Trial.Result paced =
          Trial.of(
              6000,
              new RateGate(200, 20),
              Trial.textspool(3, 16, "--database", postgres.url(), "--rate", "200/s"));
      System.out.printf("group         3 at 200/s  %s%n", paced.describe(30));
      double alone =
          Trial.of(10_000, request -> FakeGateway.Response.OK, Trial.textspool(1, 1)).seconds();
      double joined =
          Trial.of(
                  10_000,
                  request -> FakeGateway.Response.OK,
                  Trial.textspool(1, 1, "--database", postgres.url()))
              .seconds();
      System.out.printf(
          "group         one worker takes %.2f ms a message alone and %.2f ms in a group, %.1f"
              + " times as long%n",
          alone / 10, joined / 10, joined / alone);
    }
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
