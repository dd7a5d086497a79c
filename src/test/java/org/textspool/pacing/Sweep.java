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
 * of cases in each row, the first seed, and a pattern for the names of the families.
 */
public final class Sweep {
  private Sweep() {}

  /** The outcomes of one family's cases, from the slowest to the fastest. */
  record Row(List<Outcome> outcomes) {
    static Row of(Family family, boolean retryAfter, long firstSeed, int cases) {
      return new Row(
          LongStream.range(firstSeed, firstSeed + cases)
              .mapToObj(seed -> family.run(seed, retryAfter))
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
    int cases = args.length > 0 ? Integer.parseInt(args[0]) : 100;
    long firstSeed = args.length > 1 ? Long.parseLong(args[1]) : 1001;
    String names = args.length > 2 ? args[2] : ".*";
    System.out.println(
        "family, Retry-After; of ideal: median, worst, misses; refused: median, worst, misses");
    for (Family family : Family.values()) {
      if (family.name().matches(names)) {
        print(family, "no", Row.of(family, false, firstSeed, cases));
        if (family.hasLimitToFind()) {
          print(family, "yes", Row.of(family, true, firstSeed, cases));
        }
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
