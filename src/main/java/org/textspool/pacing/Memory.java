package org.textspool.pacing;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limit.Kind;

/**
 * What was learnt, as numbers that outlast a run. The way to the next probe is among them, so that
 * many short runs probe as one long run would. A missing or absurd number counts as not learnt.
 */
final class Memory {
  private static final String RATE = "rate";
  private static final String KIND = "rateKind";
  private static final String BURST = "burst";
  private static final String RATE_PROBE = "secondsUntilRateProbe";
  private static final String RISE = "rateProbeDoublings";
  private static final String IN_FLIGHT = "inFlight";
  private static final String IN_FLIGHT_PROBE = "repliesUntilInFlightProbe";

  private static final double SLOWEST = 1 / 60.0;
  private static final double LARGEST = 1e6;

  private Memory() {}

  static Map<String, Double> write(@Nullable LearntRate rate, ConcurrencyWindow window) {
    Map<String, Double> learnt = new TreeMap<>();
    if (rate != null) {
      learnt.put(RATE, rate.limit().perSecond());
      learnt.put(KIND, (double) rate.limit().kind().code);
      learnt.put(BURST, rate.limit().size());
      learnt.put(RATE_PROBE, rate.secondsOfRest());
      learnt.put(RISE, rate.doublings());
    }
    if (window.isNarrowed()) {
      learnt.put(IN_FLIGHT, (double) window.size());
      learnt.put(IN_FLIGHT_PROBE, window.isProbing() ? 0.0 : window.untilProbe());
    }
    return learnt;
  }

  static @Nullable LearntRate readRate(Map<String, Double> learnt) {
    double rate = read(learnt, RATE, SLOWEST, LARGEST, 0);
    if (rate == 0) {
      return null;
    }
    double code = read(learnt, KIND, 1, LARGEST, -1);
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(known -> known.code == code)
            .findAny()
            .orElse(Kind.SLIDING_SECOND);
    Limit limit = new Limit(kind, rate, read(learnt, BURST, 0, LARGEST, rate));
    double longest = Learner.MOST_SECONDS_BETWEEN_PROBES;
    LearntRate resumed =
        new LearntRate(
            limit, read(learnt, RATE_PROBE, 0, longest, 0), read(learnt, RISE, 0, LARGEST, 0));
    return resumed.isOutgrown() ? null : resumed;
  }

  static void readWindow(Map<String, Double> learnt, ConcurrencyWindow window) {
    int size = (int) read(learnt, IN_FLIGHT, 1, LARGEST, 0);
    if (size > 0) {
      window.narrow(size, (long) read(learnt, IN_FLIGHT_PROBE, 0, LARGEST, 0));
    }
  }

  private static double read(
      Map<String, Double> learnt, String name, double least, double most, double otherwise) {
    Double value = learnt.get(name);
    return value != null && value >= least && value <= most ? value : otherwise;
  }
}
