package org.textspool.pacing;

import java.util.ArrayList;
import java.util.List;
import org.textspool.pacing.Limit.Kind;

/**
 * Tries every kind of limit against the recent traffic, and gives each a share of belief by how
 * well it fits (Bayes' rule). A limit may have held throughout, risen since the pace was last set,
 * or fallen at one of the refusals since.
 */
final class LimitCandidates {
  private static final int PHASES = 50;

  /** Refill rates are tried from a 25th of the likeliest to 25 times that. */
  private static final int REFILL_STEPS = 80;

  /** The chance that a limit falls at any one request. */
  private static final double FELL = 1e-4;

  private static final double NEGLIGIBLE = 1e-12;

  /**
   * @param belief all add up to one, less the belief that there is no limit in reach
   * @param met the chance that a recent refusal met this limit and was no stray
   * @param changedAt NaN if it held throughout
   */
  record Candidate(Limit limit, double belief, double met, double changedAt) {}

  private record Trial(Limit limit, double logOdds, Evidence.Fit fit) {}

  private final Traffic traffic;
  private final Assumptions assumptions;
  private final Evidence evidence;
  private final int first;
  private final int firstNew;
  private final List<Trial> unchanged = new ArrayList<>();
  private final List<Trial> changed = new ArrayList<>();
  private final List<Trial> beforeChange = new ArrayList<>();

  /** The traffic must hold a refusal. */
  LimitCandidates(Traffic traffic, Assumptions assumptions, double roundTrip, double likelyRefill) {
    this.traffic = traffic;
    this.assumptions = assumptions;
    this.first = traffic.firstAfter(Math.max(assumptions.lastChange(), traffic.completeAfter()), 0);
    this.firstNew = traffic.firstAfter(assumptions.lastPaceSet(), first);
    Loads loads = new Loads(traffic);
    this.evidence = new Evidence(traffic, loads, assumptions.strayShare(), firstNew);

    loads.countInFlight(roundTrip);
    weigh(Kind.IN_FLIGHT, 0, 0.12);
    loads.countSlidingSecond();
    weigh(Kind.SLIDING_SECOND, 0, 0.25);
    for (int phase = 0; phase < PHASES; phase++) {
      loads.countFixedSecond((double) phase / PHASES, 0.5 / PHASES);
      weigh(Kind.FIXED_SECOND, 0, 0.25 / PHASES);
    }
    for (int step = -REFILL_STEPS; step <= REFILL_STEPS; step++) {
      double refill = likelyRefill * Math.exp(refillAt(step));
      double width = refillAt(step + 1) - refillAt(step);
      loads.countBucket(refill, width / 2);
      weigh(Kind.BUCKET, refill, 0.3 * width / (2 * refillAt(REFILL_STEPS)));
    }
  }

  /** Those that are worth any belief. */
  List<Candidate> all() {
    double before = logOfSum(0, beforeChange, 0);
    double noLimit = Math.max(0, before + Math.log(assumptions.ofRise()));
    double total = logOfSum(logOfSum(noLimit, unchanged, 0), changed, before);
    List<Candidate> candidates = new ArrayList<>();
    unchanged.forEach(trial -> add(candidates, trial, -total, Double.NaN));
    changed.forEach(
        trial -> add(candidates, trial, before - total, traffic.justBefore(trial.fit().since())));
    return candidates;
  }

  private static void add(
      List<Candidate> candidates, Trial trial, double logFactor, double changedAt) {
    double belief = Math.exp(trial.logOdds() + logFactor);
    if (belief > NEGLIGIBLE) {
      candidates.add(new Candidate(trial.limit(), belief, trial.fit().met(), changedAt));
    }
  }

  /** Odds are kept as logarithms, since many refusals take them past what a double holds. */
  private static double logOfSum(double logOfFirst, List<Trial> trials, double logFactor) {
    double top = logOfFirst;
    for (Trial trial : trials) {
      top = Math.max(top, trial.logOdds() + logFactor);
    }
    double sum = Math.exp(logOfFirst - top);
    for (Trial trial : trials) {
      sum += Math.exp(trial.logOdds() + logFactor - top);
    }
    return top + Math.log(sum);
  }

  /** The log of a refill rate, as a multiple of the likeliest. Steps are finest near that. */
  private static double refillAt(int step) {
    return 0.12 * Math.sinh(step * 4.0 / REFILL_STEPS);
  }

  private void weigh(Kind kind, double refill, double share) {
    Sizes sizes = new Sizes(kind, refill);
    note(unchanged, evidence.throughout(first, traffic.size()), sizes, share, true);
    note(changed, evidence.afterFall(firstNew), sizes, share * FELL, false);
    if (firstNew > first && firstNew < traffic.size()) {
      note(beforeChange, evidence.throughout(first, firstNew), sizes, share, true);
      note(
          changed,
          evidence.throughout(firstNew, traffic.size()),
          sizes,
          share * assumptions.ofRise(),
          false);
    }
  }

  private void note(
      List<Trial> trials, List<Evidence.Fit> fits, Sizes sizes, double share, boolean same) {
    for (Evidence.Fit fit : fits) {
      Limit limit = sizes.at(fit.threshold());
      double belief =
          same ? assumptions.unchanged(limit, fit.width()) : assumptions.of(limit, fit.width());
      trials.add(new Trial(limit, Math.log(share * belief) + fit.logOdds(), fit));
    }
  }

  /** Limits that differ only in size. */
  private record Sizes(Kind kind, double refill) {
    Limit at(double threshold) {
      double count = Math.floor(threshold);
      return switch (kind) {
        case BUCKET -> new Limit(kind, refill, threshold);
        case IN_FLIGHT -> new Limit(kind, 0, count);
        default -> new Limit(kind, count, count);
      };
    }
  }
}
