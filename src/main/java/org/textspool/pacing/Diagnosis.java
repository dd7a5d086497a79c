package org.textspool.pacing;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Guesses.Guess;
import org.textspool.pacing.Limit.Kind;

/** Which limit the recent refusals ran into. A refusal does not say, so every answer has odds. */
final class Diagnosis {
  private static final double CLEARLY_MORE = 1.06;

  /** Forgetting the replies before a change cannot be undone. */
  private static final double SURE_OF_CHANGE = 0.98;

  private final Prior prior;
  private final int inFlightAtRefusal;

  /** From the slowest to the fastest. */
  private final List<Guess> guesses;

  /**
   * @param traffic must hold a refusal
   * @param assumed the rate limit that the pace was set for
   */
  Diagnosis(Traffic traffic, Prior prior, double roundTrip, @Nullable Limit assumed) {
    double likelyRefill =
        assumed != null && assumed.kind() == Kind.BUCKET
            ? assumed.perSecond()
            : traffic.inSecondUpTo(traffic.lastRefusal());
    this.prior = prior;
    this.inFlightAtRefusal = traffic.get(traffic.lastRefusal()).inFlight();
    this.guesses = new Guesses(traffic, prior, roundTrip, likelyRefill).all();
    guesses.sort(Comparator.comparingDouble(guess -> guess.limit().perSecond()));
  }

  /** The chance that a limit was met, and that the refusals were not just strays. */
  double chanceOfLimit() {
    return weight(guess -> true);
  }

  /** Whether a limit that was found earlier is the likely cause. */
  boolean confirmsKnownLimit() {
    return share(guess -> prior.isKnown(guess.limit())) > 0.5;
  }

  /** The time at which the limit has evidently changed. */
  OptionalDouble changedAt() {
    Predicate<Guess> changed = guess -> !Double.isNaN(guess.changedAt());
    return share(changed) > SURE_OF_CHANGE
        ? OptionalDouble.of(likeliest(changed).changedAt())
        : OptionalDouble.empty();
  }

  /** The limit on requests in flight if that is likelier than all rates, or the median rate. */
  Limit limit() {
    if (share(Diagnosis::isInFlight) > 0.5) {
      return new Limit(Kind.IN_FLIGHT, 0, inFlightAtRefusal - 1);
    }
    double median = medianRate();
    return likeliest(guess -> guess.limit().perSecond() == median).limit();
  }

  /** The chance that the gateway would bear clearly more than this limit allows. */
  double chanceOfMoreThan(Limit limit) {
    return 1
        - guesses.stream()
            .filter(guess -> isInFlight(guess) == (limit.kind() == Kind.IN_FLIGHT))
            .filter(guess -> guess.limit().perSecond() <= CLEARLY_MORE * limit.perSecond())
            .mapToDouble(Guess::belief)
            .sum();
  }

  private double medianRate() {
    double left = weight(guess -> !isInFlight(guess)) / 2;
    double rate = 0;
    for (Guess guess : guesses) {
      if (!isInFlight(guess) && left >= 0) {
        rate = guess.limit().perSecond();
        left -= weight(guess);
      }
    }
    return rate;
  }

  private Guess likeliest(Predicate<Guess> which) {
    return guesses.stream()
        .filter(which)
        .max(Comparator.comparingDouble(Diagnosis::weight))
        .orElseThrow();
  }

  private double share(Predicate<Guess> which) {
    return weight(which) / chanceOfLimit();
  }

  private double weight(Predicate<Guess> which) {
    return guesses.stream().filter(which).mapToDouble(Diagnosis::weight).sum();
  }

  private static double weight(Guess guess) {
    return guess.belief() * guess.met();
  }

  private static boolean isInFlight(Guess guess) {
    return guess.limit().kind() == Kind.IN_FLIGHT;
  }
}
