package org.textspool.pacing;

import java.util.ArrayList;
import java.util.List;

/**
 * Weighs one way of counting load against the replies. A true limit refuses the requests above some
 * load and takes those below it, whereas stray refusals fall anywhere.
 */
final class Evidence {
  /** The share of requests that get in although they are over the limit by our count. */
  private static final double SLIP_SHARE = 0.03;

  /** A fall of the limit is sought among so many requests before the latest refusal. */
  private static final int FALL_WITHIN = 500;

  /** Only the refusals among so many requests before the latest call for a new pace. */
  private static final int RECENT = 60;

  private static final double HOPELESS = 1e-20;

  /**
   * How well one threshold of the load fits.
   *
   * @param width of the range of thresholds that this one stands for
   * @param logOdds how much likelier the replies are with it than if all refusals were strays
   * @param met the chance that a recent refusal met this limit and was no stray
   * @param since the first request that counts
   */
  record Fit(double threshold, double width, double logOdds, double met, int since) {}

  private final Traffic traffic;
  private final Loads loads;
  private final double strayShare;
  private final int refusal;
  private final int firstRecent;

  /** The requests whose load may be over one of the thresholds in question, latest first. */
  private final int[] high;

  private int highCount;

  /**
   * @param firstNew the first request since the pace was last set
   */
  Evidence(Traffic traffic, Loads loads, double strayShare, int firstNew) {
    this.traffic = traffic;
    this.loads = loads;
    this.strayShare = strayShare;
    this.refusal = traffic.lastRefusal();
    this.firstRecent = Math.max(Math.min(firstNew, refusal), refusal - RECENT);
    this.high = new int[traffic.size()];
  }

  /** A limit that held for all these requests lies just above the highest load that was taken. */
  List<Fit> throughout(int from, int to) {
    double surelyTaken = 0;
    double perhapsTaken = 0;
    for (int i = from; i < to; i++) {
      if (loads.most(i) > surelyTaken && !traffic.get(i).refused()) {
        surelyTaken = Math.max(surelyTaken, loads.least(i));
        perhapsTaken = Math.max(perhapsTaken, loads.most(i));
      }
    }
    int cost = traffic.get(refusal).cost();
    double withSlips = Math.max(1, 0.99 * surelyTaken - cost);
    double lowestRefused = Double.POSITIVE_INFINITY;
    double highestRefused = 0;
    for (int i : traffic.refusalsBetween(from, to)) {
      highestRefused = Math.max(highestRefused, loads.most(i));
      lowestRefused =
          loads.most(i) > surelyTaken ? Math.min(lowestRefused, loads.most(i)) : lowestRefused;
    }
    List<Fit> fits = new ArrayList<>();
    if (surelyTaken > 0 && highestRefused > withSlips) {
      double top = Math.min(highestRefused, perhapsTaken + cost);
      double explainsAll = Math.max(surelyTaken, Math.min(top, lowestRefused));
      collect(withSlips, from, to);
      spread(fits, withSlips, Math.min(surelyTaken, top), 2, from, false);
      spread(fits, surelyTaken, explainsAll, 3, from, false);
      spread(fits, explainsAll, top, 2, from, false);
    }
    return fits;
  }

  /** A limit that fell to the latest refusal's load, at whichever refusal that fits best. */
  List<Fit> afterFall(int firstNew) {
    int[] since = traffic.refusalsBetween(Math.max(firstNew, refusal - FALL_WITHIN), refusal);
    int from = since.length > 0 ? since[0] : refusal;
    double low = Math.max(1, loads.least(refusal) - traffic.get(refusal).cost());
    List<Fit> fits = new ArrayList<>();
    collect(low, from, traffic.size());
    spread(fits, low, loads.most(refusal), 3, from, true);
    return fits;
  }

  private void collect(double above, int from, int to) {
    highCount = 0;
    for (int i = to - 1; i >= from; i--) {
      if (loads.most(i) > above) {
        high[highCount++] = i;
      }
    }
  }

  private void spread(List<Fit> fits, double low, double top, int count, int from, boolean fell) {
    double width = (top - low) / count;
    for (int i = 0; i < count && width > 0; i++) {
      fits.add(fit(low + (i + 0.5) * width, width, from, fell));
    }
  }

  /** Goes back in time, and stops where the matter is settled. */
  private Fit fit(double threshold, double width, int from, boolean fell) {
    double logOfRefused = 0;
    double ofTaken = 1;
    double allStray = 1;
    double best = Double.NEGATIVE_INFINITY;
    int bestSince = from;
    // Near the limit, the replies themselves show how readily a request is refused.
    double expectedNear = 1;
    double refusedNear = 1;
    for (int n = 0; n < highCount && ofTaken > HOPELESS; n++) {
      int i = high[n];
      if (loads.most(i) <= threshold) {
        continue;
      }
      int refusals = traffic.get(i).refusals();
      double chance = 1 - SLIP_SHARE;
      if (loads.least(i) <= threshold) {
        double over = (loads.most(i) - threshold) / (loads.most(i) - loads.least(i));
        chance = Math.min(chance, over * refusedNear / expectedNear);
        expectedNear += over;
        refusedNear += refusals > 0 ? 1 : 0;
      }
      if (refusals == 0) {
        ofTaken *= 1 - chance;
        continue;
      }
      double stray = chanceOfStrays(refusals);
      logOfRefused += Math.log1p(chance / stray);
      allStray *= i >= firstRecent ? stray / (chance + stray) : 1;
      // Our count errs differently at each approach to the limit.
      expectedNear = Math.min(expectedNear, 3 * refusedNear);
      if (fell && logOfRefused + Math.log(ofTaken) > best) {
        best = logOfRefused + Math.log(ofTaken);
        bestSince = i;
      }
    }
    double whole = logOfRefused + Math.log(ofTaken > HOPELESS ? ofTaken : 0);
    return new Fit(threshold, width, fell ? best : whole, 1 - allStray, bestSince);
  }

  /** Of so many close together. More than three tell no more, as they may have one other cause. */
  private double chanceOfStrays(int count) {
    double another = Traffic.NEIGHBOURS * strayShare;
    return strayShare * (count > 1 ? another : 1) * (count > 2 ? another : 1);
  }
}
