package org.textspool.pacing;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limit.Kind;
import org.textspool.pacing.LimitCandidates.Candidate;

/** Which limit the recent refusals ran into. A refusal does not say, so every answer has odds. */
final class Diagnosis {
  private static final double CLEARLY_MORE = 1.06;

  /** Forgetting the replies before a change cannot be undone. */
  private static final double SURE_OF_CHANGE = 0.98;

  private final Assumptions assumptions;
  private final int inFlightAtRefusal;

  /** From the slowest to the fastest. */
  private final List<Candidate> candidates;

  /**
   * @param traffic must hold a refusal
   * @param assumed the rate limit that the pace was set for
   */
  Diagnosis(Traffic traffic, Assumptions assumptions, double roundTrip, @Nullable Limit assumed) {
    double likelyRefill =
        assumed != null && assumed.kind() == Kind.BUCKET
            ? assumed.perSecond()
            : traffic.inSecondUpTo(traffic.lastRefusal());
    this.assumptions = assumptions;
    this.inFlightAtRefusal = traffic.get(traffic.lastRefusal()).inFlight();
    this.candidates = new LimitCandidates(traffic, assumptions, roundTrip, likelyRefill).all();
    candidates.sort(Comparator.comparingDouble(candidate -> candidate.limit().perSecond()));
  }

  /** The chance that a limit was met, and that the refusals were not just strays. */
  double chanceOfLimit() {
    return weight(candidate -> true);
  }

  /** Whether a limit that was found earlier is the likely cause. */
  boolean confirmsKnownLimit() {
    return share(candidate -> assumptions.isKnown(candidate.limit())) > 0.5;
  }

  /** The time at which the limit has evidently changed. */
  OptionalDouble changedAt() {
    Predicate<Candidate> changed = candidate -> !Double.isNaN(candidate.changedAt());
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
    return likeliest(candidate -> candidate.limit().perSecond() == median).limit();
  }

  /** The chance that the gateway would bear clearly more than this limit allows. */
  double chanceOfMoreThan(Limit limit) {
    return 1
        - candidates.stream()
            .filter(candidate -> isInFlight(candidate) == (limit.kind() == Kind.IN_FLIGHT))
            .filter(candidate -> candidate.limit().perSecond() <= CLEARLY_MORE * limit.perSecond())
            .mapToDouble(Candidate::belief)
            .sum();
  }

  private double medianRate() {
    double left = weight(candidate -> !isInFlight(candidate)) / 2;
    double rate = 0;
    for (Candidate candidate : candidates) {
      if (!isInFlight(candidate) && left >= 0) {
        rate = candidate.limit().perSecond();
        left -= weight(candidate);
      }
    }
    return rate;
  }

  private Candidate likeliest(Predicate<Candidate> which) {
    return candidates.stream()
        .filter(which)
        .max(Comparator.comparingDouble(Diagnosis::weight))
        .orElseThrow();
  }

  private double share(Predicate<Candidate> which) {
    return weight(which) / chanceOfLimit();
  }

  private double weight(Predicate<Candidate> which) {
    return candidates.stream().filter(which).mapToDouble(Diagnosis::weight).sum();
  }

  private static double weight(Candidate candidate) {
    return candidate.belief() * candidate.met();
  }

  private static boolean isInFlight(Candidate candidate) {
    return candidate.limit().kind() == Kind.IN_FLIGHT;
  }
}
