package org.textspool.pacing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.textspool.pacing.Limit.Kind;

/**
 * Which limit the latest refusal ran into. A refusal does not say, so every kind of limit is tried
 * against the recent traffic, and each gets a share of belief by how well it fits (Bayes' rule).
 */
final class Diagnosis {
  private static final int PHASES = 100;

  /** Refill rates are tried from a 25th of the last second's count to 25 times that count. */
  private static final int REFILL_STEPS = 240;

  /** The seconds by which an arrival commonly differs from our record of it. */
  private static final double JITTER = 0.006;

  /** Belief, before looking, that a limit found earlier still holds. */
  private static final double STILL_HOLDS = 0.3;

  private static final double CHANGED = 3e-4;
  private static final double WIDE_SPREAD = 1.1;

  private record Guess(Limit limit, double odds) {}

  private final Traffic traffic;
  private final List<Limit> known;
  private final double[] loads;
  private final int refusal;
  private final List<Guess> guesses = new ArrayList<>();

  /** The traffic must hold a refusal. */
  Diagnosis(Traffic traffic, List<Limit> known) {
    this.traffic = traffic;
    this.known = known;
    this.loads = new double[traffic.size()];
    this.refusal = traffic.lastRefusal();
    tryEveryLimit();
    guesses.sort(Comparator.comparingDouble(guess -> guess.limit().perSecond()));
  }

  /** False if the refusal came with no load of any kind. */
  boolean hasAnyLimit() {
    return odds() > 0;
  }

  /** How much likelier a limit is than mere strays. */
  double odds() {
    return weight(limit -> true);
  }

  /** Whether a limit that was found earlier is the likely cause. */
  boolean confirmsKnownLimit() {
    return weight(this::isKnown) > weight(limit -> true) / 2;
  }

  /** The limit on requests in flight if that is likelier than all rates, or a middling rate. */
  Limit limit() {
    if (weight(limit -> limit.kind() == Kind.IN_FLIGHT) > weight(limit -> true) / 2) {
      return new Limit(Kind.IN_FLIGHT, 0, traffic.get(refusal).inFlight() - 1);
    }
    double middling = rateAt(isVague() ? 0.6 : 0.35);
    return guesses.stream()
        .filter(guess -> guess.limit().perSecond() == middling)
        .max(Comparator.comparingDouble(Guess::odds))
        .orElseThrow()
        .limit();
  }

  /** Whether very different rates fit the replies. */
  boolean isVague() {
    return rateAt(0.9) > WIDE_SPREAD * rateAt(0.1);
  }

  /** The rate below which lies this share of the belief in rates. */
  double rateAt(double share) {
    double left = share * weight(limit -> limit.kind() != Kind.IN_FLIGHT);
    double rate = 0;
    for (Guess guess : guesses) {
      if (guess.limit().kind() != Kind.IN_FLIGHT && left >= 0) {
        rate = guess.limit().perSecond();
        left -= guess.odds();
      }
    }
    return rate;
  }

  private void tryEveryLimit() {
    int cost = traffic.get(refusal).cost();
    traffic.countInFlight(loads);
    // A pool that waits for replies makes any refusal look like this one, so it must be near the
    // top.
    if (loads[refusal] >= 0.8 * traffic.mostTakenInFlight()) {
      weigh(new Limit(Kind.IN_FLIGHT, 0, loads[refusal] - 1), 0.2, 1, 0.45 + 0.03 * loads[refusal]);
    }
    traffic.countSlidingSecond(loads);
    double lastSecond = loads[refusal];
    weighCount(Kind.SLIDING_SECOND, 0.25, cost);
    for (int phase = 0; phase < PHASES; phase++) {
      traffic.countFixedSecond((double) phase / PHASES, loads);
      weighCount(Kind.FIXED_SECOND, 0.17 / PHASES, cost);
    }
    for (int step = -REFILL_STEPS; step <= REFILL_STEPS; step++) {
      double rate = lastSecond * Math.exp(refillAt(step));
      double width = refillAt(step + 1) - refillAt(step);
      double drift = traffic.countBucket(rate, loads) * width / 4;
      Limit bucket = new Limit(Kind.BUCKET, rate, loads[refusal] - cost / 2.0);
      if (loads[refusal] > cost) {
        weigh(
            bucket, 0.4 * width / (2 * refillAt(REFILL_STEPS)), cost, 0.03 + rate * JITTER + drift);
      }
    }
  }

  /**
   * The log of a refill rate, as a multiple of the last second's count. Steps are finest near 1.
   */
  private static double refillAt(int step) {
    return 0.12 * Math.sinh(step / 60.0);
  }

  private void weighCount(Kind kind, double prior, int cost) {
    double count = loads[refusal] - cost;
    if (count > 0) {
      weigh(new Limit(kind, count, count), prior, cost, count * JITTER);
    }
  }

  private void weigh(Limit limit, double priorOfKind, int step, double error) {

    // Sizes of every magnitude are equally likely, so any one large size is unlikely.
    double priorOfSize = Math.min(1, (step + 2 * error) / loads[refusal]) / 5;
    double odds = priorOfKind * priorOfSize * Evidence.odds(traffic, loads, step, error, CHANGED);
    if (isKnown(limit)) {
      odds += STILL_HOLDS * Evidence.odds(traffic, loads, step, error, 0);
    }
    guesses.add(new Guess(limit, odds));
  }

  private boolean isKnown(Limit limit) {
    return known.stream().anyMatch(limit::resembles);
  }

  private double weight(Predicate<Limit> which) {
    return guesses.stream().filter(g -> which.test(g.limit())).mapToDouble(Guess::odds).sum();
  }
}
