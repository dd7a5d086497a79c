package org.textspool.pacing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.LearntLimit.Stage;
import org.textspool.pacing.Limit.Kind;

/**
 * Turns a gateway's replies into a rate and a number of requests in flight. It runs into the limit
 * twice at different speeds, and rests under the limit that fits both refusals. Each later refusal
 * confirms that limit, corrects it, or fits none and so starts a new search.
 */
final class Learner {
  private static final int REQUESTS_KEPT = 4096;
  private static final long KEPT_AT_LEAST = 3_000_000_000L;

  /** A probe ends in a few refusals, and they must stay well under one request in a hundred. */
  private static final int MESSAGES_PER_REFUSAL = 240;

  /** It also ends in the pause that the gateway asks for, which must stay a small share of time. */
  private static final int PAUSES_BETWEEN_PROBES = 30;

  private static final double LEAST_SECONDS_BETWEEN_PROBES = 8;

  /** So far above a limit that it is evidently gone. */
  private static final double GONE_AT = 1000;

  private final int workers;
  private final Deque<Permit> sent = new ArrayDeque<>();

  /** The latest refusals that set the pace, since the limit last changed. */
  private final List<Permit> refusals = new ArrayList<>();

  private final StrayFilter strays = new StrayFilter();
  private final Quota quota = new Quota();
  private @Nullable LearntLimit rate;
  private @Nullable LearntLimit inFlight;

  /** What was taken before this time may have met another limit. */
  private @Nullable Long changed;

  private @Nullable Long paceSet;

  private boolean limitAsksForPause;
  private double quickestReply;

  Learner(int workers) {
    this.workers = workers;
  }

  /** Null while no limit on the rate is known. */
  @Nullable Double perSecond() {
    return rate == null ? null : rate.allowed();
  }

  /** How many requests may be in flight. */
  int places() {
    return inFlight == null ? workers : (int) Math.min(workers, inFlight.allowed());
  }

  /** In seconds, and zero before the first. */
  double quickestReply() {
    return quickestReply;
  }

  void issued(Permit permit, boolean waitedForRate, boolean tookLastPlace) {
    if (rate != null) {
      rate.issued(permit, waitedForRate || tookLastPlace);
      if (rate.allowed() > GONE_AT * rate.limit().size()) {
        rate = null;
        refusals.clear();
        quota.forget();
      }
    }
    if (inFlight != null) {
      inFlight.issued(permit, tookLastPlace);
      inFlight = places() < workers ? inFlight : null;
    }
  }

  void left(Permit permit) {
    sent.addLast(permit);
    while (sent.size() > REQUESTS_KEPT && permit.left() - sent.getFirst().left() > KEPT_AT_LEAST) {
      sent.removeFirst();
    }
  }

  void taken(Permit permit) {
    quota.taken(permit);
    double seconds = Math.max(1e-4, permit.roundTrip() / 1e9);
    quickestReply = quickestReply == 0 ? seconds : Math.min(quickestReply * 1.01, seconds);
  }

  /** Returns whether the refusal is worth a {@link #review}, and is not passed over as a stray. */
  boolean refused(Permit permit, boolean asksForPause) {
    strays.refused(permit);
    if (asksForPause || limitAsksForPause) {
      return asksForPause || strays.isBeyondDoubt();
    }
    return strays.showsLimit() || limits().anyMatch(this::isProbeEnded);
  }

  private boolean isProbeEnded(LearntLimit probing) {
    Limit limit = probing.limit();
    if (!probing.isRising() || (probing.stage() == Stage.KNOWN && !strays.hasSeenAny())) {
      return probing.isRising();
    }
    // If strays passed for a deep bucket, the pace would rest at a fraction of the real limit.
    boolean risky = limit.burst() > 3 * limit.size();
    return !(risky && strays.isLone()) && strays.endsProbe(limit.perSecond(quickestReply));
  }

  /**
   * Sets the pace by a refusal, and returns how long the pool should pause.
   *
   * @param asked its Retry-After in seconds, or zero
   */
  long review(Permit refusal, double asked, long now) {
    Traffic traffic = new Traffic(sent, now, quickestReply);
    double secondBefore = traffic.timeOf(refusal) - 1;
    if (traffic.between(Math.max(secondBefore, secondsTo(paceSet, now)), 0) == 0) {
      return 0;
    }
    boolean resting = isResting();
    addRefusal(refusal, asked, traffic);
    LimitFinder finder = new LimitFinder(traffic, secondsTo(changed, now), workers);
    LearntLimit found = confirmed(finder, asked);
    if (found == null && asked == 0 && strays.isLone() && !isSearching()) {
      refusals.remove(refusal);
      return 0;
    }
    found = found == null && !resting ? fittingTwo(finder, asked) : found;
    if (found != null) {
      set(found);
    } else if (resting) {
      easeOff(now);
    } else {
      search(refusal, traffic, now);
    }
    paceSet = now;
    limitAsksForPause = asked > 0;
    strays.clear();
    return rate == null ? 0 : (long) (traffic.secondsUntilRoomFor(rate.limit().size()) * 1e9);
  }

  /** After {@link #easeOff}, a second refusal ends the rest. */
  private boolean isResting() {
    LearntLimit main = rate != null ? rate : inFlight;
    return main != null && !main.isRising() && (changed == null || !refusals.isEmpty());
  }

  private boolean isSearching() {
    return rate != null && rate.stage() == Stage.SEARCH;
  }

  /** Drops those whose second is no longer on record, and the strays that passed for the limit. */
  private void addRefusal(Permit refusal, double asked, Traffic traffic) {
    double oldest = sent.size() < REQUESTS_KEPT ? Double.NEGATIVE_INFINITY : traffic.start() + 1;
    refusals.removeIf(old -> traffic.timeOf(old) < oldest || (asked > 0 && !limitAsksForPause));
    refusals.add(refusal);
  }

  /** The limit that fits three refusals, or else a known one that a probe has met again. */
  private @Nullable LearntLimit confirmed(LimitFinder finder, double asked) {
    Limit found = finder.likeliest(fittingLatest(3, finder));
    if (found != null) {
      return mayBeStrays(found, asked) ? LearntLimit.checking(found) : resting(found, asked);
    }
    List<Limit> fits = fittingLatest(1, finder);
    List<Limit> metAgain =
        limits()
            .filter(known -> known.stage() == Stage.KNOWN && known.isRising())
            .flatMap(known -> known.limit().nearestOf(fits).stream())
            .toList();
    found = finder.likeliest(metAgain);
    return found == null ? null : resting(found, asked);
  }

  private @Nullable LearntLimit fittingTwo(LimitFinder finder, double asked) {
    List<Limit> fits = fittingLatest(2, finder);
    Limit found = finder.likeliest(fits);
    if (found == null) {
      return null;
    }
    boolean mayBeMore = found.isRate() && fits.get(fits.size() - 1).size() > 1.12 * found.size();
    boolean byOneRefusal = found.kind() == Kind.FIXED_SECOND && asked == 0 && strays.isLone();
    return mayBeMore || byOneRefusal || mayBeStrays(found, asked)
        ? LearntLimit.checking(found)
        : resting(found, asked);
  }

  /** Some slow bucket fits almost any strays, so one is believed only when it is found twice. */
  private boolean mayBeStrays(Limit found, double asked) {
    return found.kind() == Kind.BUCKET
        && asked == 0
        && (rate == null
            || rate.limit().kind() != Kind.BUCKET
            || Math.abs(found.size() / rate.limit().size() - 1) > 0.25);
  }

  private List<Limit> fittingLatest(int count, LimitFinder finder) {
    int all = refusals.size();
    return all < count ? List.of() : finder.fitting(refusals.subList(all - count, all));
  }

  /** A refusal at rest is a hiccup, or the limit has fallen. The next one will show how far. */
  private void easeOff(long now) {
    changed = now;
    refusals.clear();
    double seconds = -secondsTo(paceSet, now);
    rate = rate == null ? null : rate.eased(seconds);
    inFlight = inFlight == null ? null : inFlight.eased(seconds);
  }

  /** Two approaches at one speed would tell no more than one, so a slow one is followed gently. */
  private void search(Permit refusal, Traffic traffic, long now) {
    if (rate != null || inFlight != null) {
      changed = now;
    }
    refusals.retainAll(List.of(refusal));
    double time = traffic.timeOf(refusal);
    double taken = traffic.between(time - 1, 0);
    boolean wasBurst = traffic.between(time - 0.7, 0) >= 0.9 * taken;
    Limit guess = new Limit(Kind.SLIDING_SECOND, taken);
    set(wasBurst ? LearntLimit.searching(guess) : LearntLimit.checking(guess));
  }

  /** A limit of the other sort may have been a mistake for this one. */
  private void set(LearntLimit found) {
    if (found.limit().isRate()) {
      rate = found;
      inFlight = inFlight == null ? null : inFlight.probing();
    } else {
      inFlight = found;
      rate = rate == null || rate.isRising() ? null : rate;
    }
  }

  private LearntLimit resting(Limit limit, double asked) {
    double seconds = Math.max(LEAST_SECONDS_BETWEEN_PROBES, PAUSES_BETWEEN_PROBES * asked);
    double perSecond = limit.perSecond(quickestReply);
    double messages = Math.max(MESSAGES_PER_REFUSAL * strays.threshold(), seconds * perSecond);
    return LearntLimit.resting(limit, messages, perSecond);
  }

  /** The gateway takes messages again, after it refused all for this long. */
  void reopened(long now, long refusedFor) {
    strays.clear();
    Limit found = Quota.isClosure(refusedFor) ? quota.reopened(now) : null;
    if (found != null) {
      set(resting(found, 5));
      refusals.clear();
      changed = now;
    }
  }

  Map<String, Double> learnt() {
    Map<String, Double> learnt = new TreeMap<>();
    limits().forEach(limit -> limit.writeTo(learnt));
    return learnt;
  }

  void resume(Map<String, Double> learnt) {
    rate = LearntLimit.readRate(learnt);
    inFlight = LearntLimit.readInFlight(learnt);
  }

  private Stream<LearntLimit> limits() {
    return Stream.of(rate, inFlight).filter(Objects::nonNull);
  }

  private static double secondsTo(@Nullable Long moment, long now) {
    return moment == null ? Double.NEGATIVE_INFINITY : (moment - now) / 1e9;
  }
}
