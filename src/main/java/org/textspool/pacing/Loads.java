package org.textspool.pacing;

/**
 * The load that each request made, as one kind of gateway would count it. A load includes the
 * request itself, and of the others only those that were taken. Each is a range, because our clock
 * is not the gateway's. Every count replaces the one before.
 */
final class Loads {
  /** The seconds by which an arrival commonly differs from our record of it. */
  private static final double JITTER = 0.004;

  private final Traffic traffic;
  private final double[] least;
  private final double[] most;

  Loads(Traffic traffic) {
    this.traffic = traffic;
    this.least = new double[traffic.size()];
    this.most = new double[traffic.size()];
  }

  double least(int request) {
    return least[request];
  }

  double most(int request) {
    return most[request];
  }

  /** The quicker the replies, the more of those that we await are not at the gateway. */
  void countInFlight(double roundTrip) {
    double shareAway = Math.min(0.5, 0.04 + JITTER / Math.max(roundTrip, JITTER));
    for (int i = 0; i < least.length; i++) {
      int count = traffic.get(i).inFlight();
      double away = count * shareAway;
      least[i] = Math.max(1, count - away - Math.sqrt(away));
      most[i] = count;
    }
  }

  void countSlidingSecond() {
    int surely = 0;
    int perhaps = 0;
    for (int i = 0; i < least.length; i++) {
      double began = traffic.get(i).time() - 1;
      surely = traffic.firstAfter(began + JITTER, surely);
      perhaps = traffic.firstAfter(began - JITTER, perhaps);
      count(i, surely, perhaps);
    }
  }

  /** The count starts anew each second, at the given fraction of it, give or take the error. */
  void countFixedSecond(double phase, double phaseError) {
    double error = phaseError + JITTER / 2;
    double sureStart = Double.NEGATIVE_INFINITY;
    double possibleStart = Double.NEGATIVE_INFINITY;
    int surely = 0;
    int perhaps = 0;
    for (int i = 0; i < least.length; i++) {
      double time = traffic.get(i).time();
      if (time + error >= sureStart + 1) {
        sureStart = Math.floor(time + error - phase) + phase;
        surely = traffic.firstAfter(sureStart + error, surely);
      }
      if (time - error >= possibleStart + 1) {
        possibleStart = Math.floor(time - error - phase) + phase;
        perhaps = traffic.firstAfter(possibleStart - error, perhaps);
      }
      count(i, Math.min(i, surely), Math.min(i, perhaps));
    }
  }

  /** Counts the tokens missing from a bucket that refills at this rate, give or take a share. */
  void countBucket(double perSecond, double rateError) {
    double missing = 0;
    double refilled = 0;
    double last = 0;
    for (int i = 0; i < least.length; i++) {
      Traffic.Request request = traffic.get(i);
      double refill = i == 0 ? 0 : perSecond * (request.time() - last);
      refilled = refill >= missing ? 0 : refilled + refill;
      missing = refill >= missing ? 0 : missing - refill;
      double error = perSecond * JITTER + refilled * rateError;
      least[i] = missing + request.cost() - error;
      most[i] = missing + request.cost() + error + traffic.overtaking(i);
      missing += request.taken();
      last = request.time();
    }
  }

  private void count(int request, int surelyFrom, int perhapsFrom) {
    int cost = traffic.get(request).cost();
    least[request] = traffic.takenBetween(surelyFrom, request) + cost;
    most[request] = traffic.takenBetween(perhapsFrom, request) + cost + traffic.overtaking(request);
  }
}
