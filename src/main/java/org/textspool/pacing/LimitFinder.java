package org.textspool.pacing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limit.Kind;

/**
 * Finds the limits that fit some refusals. A limit fits if it would have let in every request that
 * the gateway took, and none of those that it refused.
 */
final class LimitFinder {
  /** The seconds by which an arrival may differ from our record of its departure. */
  private static final double JITTER = 0.006;

  /** The moments within a second at which a fixed one is tried to begin. */
  private static final int PHASES = 100;

  /** Anything larger closes for long enough to be found as a {@link Quota}. */
  private static final double LARGEST_BUCKET_SECONDS = 100;

  private final Traffic traffic;
  private final double since;
  private final int workers;

  /**
   * @param since what was taken before this time may have met another limit
   */
  LimitFinder(Traffic traffic, double since, int workers) {
    this.traffic = traffic;
    this.since = since;
    this.workers = workers;
  }

  /** From the smallest to the largest. */
  List<Limit> fitting(List<Permit> refusals) {
    List<Limit> fits = new ArrayList<>();
    addInFlight(fits, refusals);
    double inASecond = traffic.highest(since, time -> traffic.between(time - 1 + JITTER, time));
    addWindow(fits, refusals, new Limit(Kind.SLIDING_SECOND, inASecond), time -> time - 1 - JITTER);
    for (int step = 0; step < PHASES; step++) {
      addFixedSecond(fits, refusals, (double) step / PHASES);
    }
    addBuckets(fits, refusals);
    fits.sort(Comparator.comparingDouble(Limit::size));
    return fits;
  }

  /**
   * A sliding second or a number in flight seldom fits by chance, so those come first. Otherwise
   * the faster wins: too fast a pace soon meets a refusal that corrects it, and a slow one none.
   */
  @Nullable Limit likeliest(List<Limit> fits) {
    Limit exact = faster(typical(fits, Kind.SLIDING_SECOND), typical(fits, Kind.IN_FLIGHT));
    return exact != null
        ? exact
        : faster(typical(fits, Kind.FIXED_SECOND), typical(fits, Kind.BUCKET));
  }

  /** The second only if it is clearly faster. */
  private @Nullable Limit faster(@Nullable Limit first, @Nullable Limit second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return second.perSecond(traffic.quickestReply()) > 1.06 * first.size() ? second : first;
  }

  /** Two thirds up the fits of one kind, without those that are far below the largest. */
  private static @Nullable Limit typical(List<Limit> fits, Kind kind) {
    List<Limit> some = new ArrayList<>(fits);
    some.removeIf(fit -> fit.kind() != kind);
    if (some.isEmpty()) {
      return null;
    }
    double largest = some.get(some.size() - 1).size();
    some.removeIf(fit -> 1.5 * fit.size() < largest);
    return some.get(some.size() * 2 / 3);
  }

  /** We count those on their way to or from the gateway too, which matters if replies are quick. */
  private void addInFlight(List<Limit> fits, List<Permit> refusals) {
    double most = workers;
    for (Permit refusal : refusals) {
      double time = traffic.timeOf(refusal);
      most = Math.min(most, traffic.inFlight(time + JITTER / 4, time));
    }
    // With every worker busy the count never varies, so it gets little benefit of the doubt.
    double reply = traffic.quickestReply();
    double onTheWay = Math.max(reply / 10, most + 1 >= workers ? 0 : Math.min(0.004, reply / 2));
    double least = traffic.highest(since, time -> traffic.inFlight(time, time + onTheWay));
    if (least > 0 && most >= least) {
      fits.add(new Limit(Kind.IN_FLIGHT, Math.ceil((least + most) / 2)));
    }
  }

  private void addFixedSecond(List<Limit> fits, List<Permit> refusals, double phase) {
    double blur = (JITTER + 1.0 / PHASES) / 2;
    double least = 0;
    for (double start = phase; start + 1 > Math.max(since, traffic.start()); start--) {
      least = Math.max(least, traffic.between(Math.max(since, start + blur), start + 1 - blur));
    }
    addWindow(
        fits,
        refusals,
        new Limit(Kind.FIXED_SECOND, least),
        time -> Math.floor(time - blur - phase) + phase - blur);
  }

  /**
   * @param least the smallest that would have let in all that was taken
   * @param startOf the earliest that the window of a moment can have begun
   */
  private void addWindow(
      List<Limit> fits, List<Permit> refusals, Limit least, DoubleUnaryOperator startOf) {
    // The refusals bound it from above, but loosely if they are few.
    double most = 1.04 * least.size();
    for (Permit refusal : refusals) {
      double time = traffic.timeOf(refusal);
      double load = traffic.between(startOf.applyAsDouble(time), time + JITTER) + refusal.cost();
      most = Math.min(most, load - 1);
    }
    if (least.size() > 0 && most >= least.size()) {
      fits.add(new Limit(least.kind(), Math.floor((least.size() + most) / 2)));
    }
  }

  /** Tries refill rates 1% apart. A refusal need only fit at either end of such a step. */
  private void addBuckets(List<Limit> fits, List<Permit> refusals) {
    double latest = traffic.timeOf(refusals.get(refusals.size() - 1));
    double usual = traffic.between(latest - 1, 0) + 1;
    Traffic.Bucket slower = traffic.new Bucket(usual / 30, since);
    while (slower.perSecond() < usual * 30) {
      Traffic.Bucket faster = traffic.new Bucket(slower.perSecond() * 1.01, since);
      boolean fitsAll = faster.deepest() < LARGEST_BUCKET_SECONDS * faster.perSecond();
      for (Permit refusal : refusals) {
        fitsAll &= refuses(slower, refusal) || refuses(faster, refusal);
      }
      if (fitsAll) {
        fits.add(new Limit(Kind.BUCKET, faster.perSecond() / 1.005, faster.deepest()));
      }
      slower = faster;
    }
  }

  private boolean refuses(Traffic.Bucket bucket, Permit refusal) {
    double missing = bucket.missingAt(traffic.timeOf(refusal) + JITTER / 2);
    double blur = bucket.perSecond() * JITTER;
    // A bucket that keeps up with the pace is full, and refuses nothing.
    return missing > blur / 2 && missing + refusal.cost() + blur > bucket.deepest();
  }
}
