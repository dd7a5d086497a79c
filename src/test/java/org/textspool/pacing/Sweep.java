package org.textspool.pacing;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.textspool.pacing.Family.Outcome;

/**
 * Prints how the pacer does against every family of gateways. The optional arguments are the number
 * of cases in each row and the first seed.
 */
public final class Sweep {
  private Sweep() {}

  /** The outcomes of one family's cases, from the slowest to the fastest. */
  record Row(List<Outcome> outcomes) {
    static Row of(Family family, boolean retryAfter, long firstSeed, int cases) {
      return new Row(
          LongStream.range(firstSeed, firstSeed + cases)
              .mapToObj(
                  seed -> {
                    Outcome o;
                    try {
                      o = family.run(seed, retryAfter);
                    } catch (AssertionError e) {
                      o = new Outcome(0, 1, "loop");
                    }
                    return new Outcome(
                        o.ofIdeal(), o.refused(), "#" + seed + " " + o.description());
                  })
              .sorted(Comparator.comparingDouble(Outcome::ofIdeal))
              .toList());
    }

    double median() {
      return outcomes.get(outcomes.size() / 2).ofIdeal();
    }

    Outcome slowest() {
      return outcomes.get(0);
    }

    Outcome mostRefused() {
      return Collections.max(outcomes, Comparator.comparingDouble(Outcome::refused));
    }

    double medianRefused() {
      return outcomes.stream()
          .mapToDouble(Outcome::refused)
          .sorted()
          .toArray()[outcomes.size() / 2];
    }

    long count(Predicate<Outcome> which) {
      return outcomes.stream().filter(which).count();
    }
  }

  public static void main(String[] args) {
    if (Boolean.getBoolean("dbg")) {
      System.out.println(Family.valueOf(args[0]).run(Long.parseLong(args[2]), args[1].equals("y")));
      return;
    }
    int cases = args.length > 0 ? Integer.parseInt(args[0]) : 300;
    long firstSeed = args.length > 1 ? Long.parseLong(args[1]) : 1;
    System.out.println(
        "family          Retry-After  of ideal: median worst missed   refused: median worst"
            + " missed");
    for (Family family : Family.values()) {
      if (args.length > 2 && !family.name().matches(args[2])) continue;
      if (System.getenv("L") != null) {
        Row.of(family, true, firstSeed, cases).outcomes().stream()
            .limit(14)
            .forEach(System.out::println);
        continue;
      }
      print(family, "no", Row.of(family, false, firstSeed, cases));
      if (family.hasLimitToFind()) {
        print(family, "yes", Row.of(family, true, firstSeed, cases));
      }
    }
  }

  private static void print(Family family, String retryAfter, Row row) {
    System.out.printf(
        Locale.ROOT,
        "%-15s %-3s %.3f %.3f %3d  %5.2f%% %5.2f%% %3d  slowest: %s; most refused: %s%n",
        family,
        retryAfter,
        row.median(),
        row.slowest().ofIdeal(),
        row.count(outcome -> outcome.ofIdeal() < family.leastOfIdeal()),
        100 * row.medianRefused(),
        100 * row.mostRefused().refused(),
        row.count(outcome -> outcome.refused() > family.mostRefused()),
        row.slowest().description(),
        row.mostRefused().description());
  }
}
