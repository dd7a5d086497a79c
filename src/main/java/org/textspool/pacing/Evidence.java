package org.textspool.pacing;

/**
 * Weighs one way of counting load against the replies. A true limit refuses the requests above some
 * load and takes those below it, whereas stray refusals fall anywhere. Close to the limit a request
 * may go either way, because our clock is not the gateway's.
 */
final class Evidence {
  private static final double STRAY_SHARE = 0.01;

  /** The share of requests that get in although they look well over the limit. */
  private static final double SLIP_SHARE = 0.03;

  private static final double HOPELESS = 1e-12;

  /** The limit lies somewhere around the last refused request, so several places are tried. */
  private static final int THRESHOLDS = 4;

  private Evidence() {}

  /**
   * How much likelier the replies are if the last refusal met a limit on this load than if all
   * refusals were strays.
   *
   * @param step how much the last refused request added to the load
   * @param error by how much a load may be off
   * @param change the odds that the limit is new, so that older replies do not count
   */
  static double odds(Traffic traffic, double[] loads, double step, double error, double change) {
    double highest = loads[traffic.lastRefusal()] + error;
    double sum = 0;
    for (int i = 0; i < THRESHOLDS; i++) {
      double threshold = highest - (step + 2 * error) * (i + 0.5) / THRESHOLDS;
      sum += oddsBetween(traffic, loads, threshold - error, threshold + error, change);
    }
    return sum / THRESHOLDS;
  }

  /** Goes back in time, and stops where the matter is settled either way. */
  private static double oddsBetween(
      Traffic traffic, double[] loads, double low, double high, double change) {
    double odds = 1;
    double bestSinceChange = 0;
    int close = 0;
    int closeAndRefused = 0;
    for (int i = loads.length - 1; i >= 0 && odds > HOPELESS && odds < 1e250; i--) {
      if (loads[i] > low) {
        boolean refused = traffic.get(i).refused();
        double expected = 1 - SLIP_SHARE;
        if (loads[i] <= high) {
          expected = (closeAndRefused + 1.0) / (close + 2);
          close++;
          closeAndRefused += refused ? 1 : 0;
        }
        odds *= refused ? expected / STRAY_SHARE : 1 - expected;
        bestSinceChange = refused ? Math.max(bestSinceChange, odds) : bestSinceChange;
      }
    }
    return Math.max(odds, bestSinceChange * change);
  }
}
