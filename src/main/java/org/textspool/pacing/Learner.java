package org.textspool.pacing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limit.Kind;

/** Turns a gateway's replies into a rate and a number of requests in flight. */
final class Learner {
  private static final double CONVINCING_ODDS = 5;

  private static final double SHARP_CHANGE = 1.17;

  /** Refusals within this time of each other met the same limit. */
  private static final long ONE_CLUSTER = 500_000_000;

  private static final double LOW_RATE = 15;
  private static final int MOST_SEARCHES_IN_A_ROW = 3;

  /** A probe ends in a refusal or two, and they must stay well under one request in a hundred. */
  private static final int MESSAGES_PER_REFUSAL = 200;

  /** It also ends in the pause that the gateway asks for, which must stay a small share of time. */
  private static final int PAUSES_BETWEEN_PROBES = 30;

  private static final double LEAST_SECONDS_BETWEEN_PROBES = 8;
  static final double MOST_SECONDS_BETWEEN_PROBES = 600;

  private final RequestLog log;
  private final Window window;
  private final Suspicion suspicion = new Suspicion();
  private final Quota quota = new Quota();
  private @Nullable LearntRate rate;
  private int searchesInARow;

  /** The Retry-After of the refusals that await review, in seconds. */
  private double askedPause;

  private double roundTrip;
  private @Nullable Long lastLesson;

  Learner(RequestLog log, Window window) {
    this.log = log;
    this.window = window;
  }

  /** Null while no limit on the rate is known. */
  @Nullable Double perSecond() {
    return rate == null ? null : rate.perSecond();
  }

  long waitAt(long now) {
    return rate == null ? 0 : rate.waitAt(now);
  }

  void issued(Permit permit, boolean waited) {
    if (rate != null) {
      rate.take(permit.issued(), permit.cost(), waited);
      if (rate.isOutgrown()) {
        rate = null;
        searchesInARow = 0;
        quota.forget();
      }
    }
  }

  void taken(Permit permit, long now) {
    quota.taken(permit);
    double seconds = (now - permit.issued()) / 1e9;
    roundTrip = roundTrip == 0 ? seconds : Math.min(roundTrip * 1.01, seconds);
  }

  /** Returns whether the refusal is worth a {@link #review}, and is not just passed over. */
  boolean refused(Permit permit, long retryAfter) {
    suspicion.refused(permit);
    askedPause = Math.max(askedPause, retryAfter / 1e9);
    boolean probing = window.isProbing() || (rate != null && rate.isProbing());
    return retryAfter > 0 || suspicion.isRaised() || (probing && !suspicion.hasSeenStrays());
  }

  /** Draws the lesson from the latest refusals, and returns how long the pool should pause. */
  long review(long now) {
    double asked = askedPause;
    askedPause = 0;
    Traffic traffic = log.traffic(now);
    if (traffic.lastRefusal() < 0 || !traffic.hasTakenSince(sinceLesson(now))) {
      return 0;
    }
    Diagnosis diagnosis = new Diagnosis(traffic, knownLimits());
    boolean convincing =
        diagnosis.odds() > CONVINCING_ODDS
            && (suspicion.isRaised() || diagnosis.confirmsKnownLimit() || isSearchingLow());
    if (!diagnosis.hasAnyLimit() || (asked == 0 && !convincing && !suspicion.isBeyondDoubt())) {
      return 0;
    }
    suspicion.clear();
    lastLesson = now;
    Limit limit = diagnosis.limit();
    if (limit.kind() == Kind.IN_FLIGHT) {
      narrowWindow((int) limit.size(), asked);
      return 0;
    }
    setRate(limit, diagnosis, traffic, asked, now);
    return (long) (traffic.secondsUntilRoomFor(limit.perSecond()) * 1e9);
  }

  private void setRate(Limit limit, Diagnosis diagnosis, Traffic traffic, double asked, long now) {
    boolean surprising = searchesInARow == 0 && isSurprising(limit, diagnosis);
    if (surprising) {
      log.forgetRefusalsBefore(now - ONE_CLUSTER);
    }
    boolean search = surprising || (diagnosis.isVague() && searchesInARow < MOST_SEARCHES_IN_A_ROW);
    // Far more got in not long ago, so this may be a passing state, such as a quota that refills.
    boolean passing =
        searchesInARow > 0
            && traffic.mostInASecond() > 4 * Math.max(limit.perSecond(), limit.size());
    searchesInARow = search ? searchesInARow + 1 : 0;
    if (search) {
      rate = searching(limit);
    } else {
      rate = passing ? new LearntRate(limit, 1, 0) : resting(limit, asked);
    }
    window.probeNow();
  }

  /** A new or changed limit is checked by a search before the pace rests on it. */
  private boolean isSurprising(Limit limit, Diagnosis diagnosis) {
    if (rate == null) {
      return true;
    }
    double known = rate.limit().perSecond();
    boolean risen = rate.perSecond() > SHARP_CHANGE * known && !diagnosis.confirmsKnownLimit();
    return risen || SHARP_CHANGE * limit.perSecond() < known;
  }

  private LearntRate searching(Limit limit) {
    boolean steep = searchesInARow == 1 || (searchesInARow == 2 && limit.countsSeconds());
    return steep ? LearntRate.searchingSteeply(limit) : LearntRate.searchingGently(limit);
  }

  /** The gateway takes messages again, after it refused all for this long. */
  void reopened(long now, long refusedFor) {
    if (Quota.isClosure(refusedFor)) {
      Limit limit = quota.reopened(now);
      if (limit != null) {
        rate = resting(limit, 5);
      }
      askedPause = 0;
      suspicion.clear();
    }
  }

  Map<String, Double> learnt() {
    return Memory.write(rate, window);
  }

  void resume(Map<String, Double> learnt) {
    rate = Memory.readRate(learnt);
    Memory.readWindow(learnt, window);
  }

  /** A search for a low rate is too short to meet many strays, and has no refusals to spare. */
  private boolean isSearchingLow() {
    return searchesInARow > 0 && rate != null && rate.limit().perSecond() < LOW_RATE;
  }

  /** The time of the last lesson, as {@link Traffic} counts it. No request teaches twice. */
  private double sinceLesson(long now) {
    return lastLesson == null ? Double.NEGATIVE_INFINITY : (lastLesson - now) / 1e9;
  }

  private List<Limit> knownLimits() {
    List<Limit> known = new ArrayList<>();
    if (rate != null && searchesInARow == 0) {
      known.add(rate.limit());
    }
    if (window.isNarrowed() || window.isProbing()) {
      known.add(new Limit(Kind.IN_FLIGHT, 0, window.limit()));
    }
    return known;
  }

  private void narrowWindow(int borne, double asked) {
    int size = Math.min(borne, window.size() - 1);
    boolean first = !window.isNarrowed() && !window.isProbing() && asked == 0;
    double perSecond = size / Math.max(roundTrip, 1e-3);
    window.narrow(size, first ? 2L * size : (long) (rest(perSecond, asked) * perSecond));
    if (searchesInARow > 0) {
      rate = null;
      searchesInARow = 0;
    }
  }

  private LearntRate resting(Limit limit, double asked) {
    return new LearntRate(limit, rest(limit.perSecond(), asked), 0);
  }

  private double rest(double perSecond, double asked) {
    double seconds =
        Math.max(
            MESSAGES_PER_REFUSAL * suspicion.threshold() / perSecond,
            PAUSES_BETWEEN_PROBES * asked);
    return Math.max(LEAST_SECONDS_BETWEEN_PROBES, Math.min(MOST_SECONDS_BETWEEN_PROBES, seconds));
  }
}
