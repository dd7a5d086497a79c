package org.textspool.pacing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limit.Kind;

/** Turns a gateway's replies into a rate and a number of requests in flight. */
final class Learner {
  /** How sure it must be that a limit was met: a known one, one that is sought, or any other. */
  private static final double SURE_OF_KNOWN = 0.85;

  private static final double SURE_OF_SOUGHT = 0.9;
  private static final double SURE_OF_NEW = 0.97;

  /**
   * The pace rests only with so small a chance that the gateway would bear more. A rest that is too
   * fast needs no such care, since it soon meets a refusal.
   */
  private static final double DOUBT = 0.01;

  private static final double SHARP_CHANGE = 1.17;

  /** A probe ends in a refusal or two, and they must stay well under one request in a hundred. */
  private static final int MESSAGES_PER_REFUSAL = 240;

  /** It also ends in the pause that the gateway asks for, which must stay a small share of time. */
  private static final int PAUSES_BETWEEN_PROBES = 30;

  private static final double LEAST_SECONDS_BETWEEN_PROBES = 8;
  static final double MOST_SECONDS_BETWEEN_PROBES = 600;

  private final RequestLog log;
  private final ConcurrencyWindow window;
  private final RefusalDetector detector = new RefusalDetector();
  private final PaceChanges changes = new PaceChanges();
  private final Quota quota = new Quota();
  private @Nullable LearntRate rate;
  private int searchesInARow;

  /** The Retry-After of the refusals that await review, in seconds. */
  private double askedPause;

  private double roundTrip;

  Learner(RequestLog log, ConcurrencyWindow window) {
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
    detector.refused(permit);
    askedPause = Math.max(askedPause, retryAfter / 1e9);
    if (retryAfter > 0 || changes.limitAsksForPause()) {
      return retryAfter > 0 || detector.isBeyondDoubt();
    }
    boolean probing = window.isProbing() || (rate != null && rate.isProbing());
    return detector.isRaised() || (probing && (!detector.hasSeenStrays() || detector.isRepeated()));
  }

  /** Sets the pace by the latest refusals, and returns how long the pool should pause. */
  long review(long now) {
    double asked = askedPause;
    askedPause = 0;
    Traffic traffic = log.traffic(now, asked > 0);
    if (!changes.isAnyNewIn(traffic, now)) {
      return 0;
    }
    LearntRate proven = searchesInARow == 0 && !changes.isLatestFresh(now) ? rate : null;
    Assumptions assumptions =
        changes.assumptions(now, knownLimits(proven), asked > 0, detector.strayShare());
    Diagnosis diagnosis =
        new Diagnosis(traffic, assumptions, roundTrip, rate == null ? null : rate.limit());
    boolean demanded = asked > 0 || detector.isBeyondDoubt();
    if (diagnosis.chanceOfLimit() <= (demanded ? 0 : sureEnough(diagnosis))) {
      return 0;
    }
    detector.clear();
    changes.paceSet(now, asked > 0);
    changedAt(diagnosis, traffic, proven).ifPresent(seconds -> changes.limitChanged(now, seconds));
    Limit limit = diagnosis.limit();
    // Each search costs a refusal, and perhaps a pause, so the doubt that is put up with grows.
    double doubt = DOUBT * Math.pow(2, searchesInARow + (asked > 0 ? 1 : 0));
    boolean sure = diagnosis.chanceOfMoreThan(limit) < doubt;
    if (limit.kind() == Kind.IN_FLIGHT) {
      // A full window leaves at once after a pause, and its requests arrive in any order.
      int overtaking = window.isResting() ? traffic.countJustAfterRefusal() : 0;
      narrowWindow((int) limit.size() + overtaking, asked, sure);
      return 0;
    }
    boolean search =
        (!sure && !diagnosis.confirmsKnownLimit())
            || (searchesInARow == 0 && isSurprising(limit, diagnosis));
    setRate(limit, search, traffic, asked);
    return (long) (traffic.secondsUntilRoomFor(limit.perSecond()) * 1e9);
  }

  private double sureEnough(Diagnosis diagnosis) {
    if (diagnosis.confirmsKnownLimit()) {
      return SURE_OF_KNOWN;
    }
    return searchesInARow > 0 ? SURE_OF_SOUGHT : SURE_OF_NEW;
  }

  /** One refusal cannot show how far a limit has fallen, but at rest it shows that it may have. */
  private static OptionalDouble changedAt(
      Diagnosis diagnosis, Traffic traffic, @Nullable LearntRate proven) {
    OptionalDouble evident = diagnosis.changedAt();
    if (proven == null) {
      return evident;
    }
    boolean lower = diagnosis.limit().perSecond() < proven.limit().perSecond();
    return !proven.isProbing() || (evident.isPresent() && lower)
        ? OptionalDouble.of(traffic.justBefore(traffic.lastRefusal()))
        : evident;
  }

  private void setRate(Limit limit, boolean search, Traffic traffic, double asked) {
    // Far more got in not long ago, so this may be a passing state, such as a quota that refills.
    boolean passing =
        searchesInARow > 0
            && traffic.mostInASecond() > 4 * Math.max(limit.perSecond(), limit.size());
    searchesInARow = search ? searchesInARow + 1 : 0;
    // From much the same guess, a second steep search would only repeat the first.
    if (searchesInARow == 1 || (searchesInARow == 2 && limit.countsSeconds() && isFarFrom(limit))) {
      rate = LearntRate.searchingSteeply(limit);
    } else if (search) {
      rate = LearntRate.searchingGently(limit);
    } else {
      rate = passing ? new LearntRate(limit, 1, 0) : resting(limit, asked);
    }
    window.probeNow();
  }

  private boolean isFarFrom(Limit limit) {
    double ratio = rate == null ? 0 : limit.perSecond() / rate.limit().perSecond();
    return ratio > SHARP_CHANGE || ratio < 1 / SHARP_CHANGE;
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

  /** The gateway takes messages again, after it refused all for this long. */
  void reopened(long now, long refusedFor) {
    if (Quota.isClosure(refusedFor)) {
      Limit limit = quota.reopened(now);
      if (limit != null) {
        rate = resting(limit, 5);
      }
      askedPause = 0;
      detector.clear();
    }
  }

  Map<String, Double> learnt() {
    return Memory.write(rate, window);
  }

  void resume(Map<String, Double> learnt) {
    rate = Memory.readRate(learnt);
    Memory.readWindow(learnt, window);
  }

  private List<Limit> knownLimits(@Nullable LearntRate proven) {
    List<Limit> known = new ArrayList<>();
    if (proven != null) {
      known.add(proven.limit());
    }
    if (window.isNarrowed() || window.isProbing()) {
      known.add(new Limit(Kind.IN_FLIGHT, 0, window.limit()));
    }
    return known;
  }

  private void narrowWindow(int borne, double asked, boolean sure) {
    int size = Math.min(borne, window.size() - 1);
    boolean check = asked == 0 && (!sure || (!window.isNarrowed() && !window.isProbing()));
    double perSecond = size / Math.max(roundTrip, 1e-3);
    window.narrow(size, check ? 2L * size : (long) (rest(perSecond, asked) * perSecond));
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
            MESSAGES_PER_REFUSAL * detector.threshold() / perSecond, PAUSES_BETWEEN_PROBES * asked);
    return Math.max(LEAST_SECONDS_BETWEEN_PROBES, Math.min(MOST_SECONDS_BETWEEN_PROBES, seconds));
  }
}
