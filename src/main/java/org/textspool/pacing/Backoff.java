package org.textspool.pacing;

import org.jspecify.annotations.Nullable;

/**
 * Stops the pool after a telling refusal, until the other refusals are in and the learner has
 * reviewed them. While the gateway takes nothing, the stops make a streak, and the pauses grow.
 */
final class Backoff {
  private static final long SECOND = 1_000_000_000;
  private static final long SLOWEST_REFUSAL = 300_000_000;

  /** Some refusals take this much longer than others to come back. */
  private static final long STRAGGLERS = 15_000_000;

  private static final int ONE_AT_A_TIME_FROM = 3;
  private static final int DOWN_FROM = 5;
  private static final long NONE_YET = Long.MAX_VALUE;

  private final Learner learner;
  private final Spacing pause = new Spacing();
  private final Spacing untilReview = new Spacing();
  private @Nullable Permit toReview;
  private long askedPause;
  private boolean everTaken;
  private long refusalTakes;
  private int stops;
  private int probes;
  private long firstStop;
  private long lastStop;

  /** The numbers of the first requests after those stops. Older ones tell of the pace before. */
  private long afterFirstStop;

  private long afterLastStop;

  Backoff(Learner learner) {
    this.learner = learner;
  }

  long waitAt(long now) {
    if (untilReview.waitAt(now) > 0) {
      return untilReview.waitAt(now);
    }
    if (toReview != null) {
      holdFor(now, learner.review(toReview, askedPause / 1e9, now));
      toReview = null;
    }
    return pause.waitAt(now);
  }

  /**
   * The first request after a stop gets a head start, or a closed gateway would refuse them all.
   */
  void left(Permit permit) {
    if (afterLastStop == NONE_YET && waitAt(permit.left()) == 0) {
      afterLastStop = permit.number();
      afterFirstStop = Math.min(afterFirstStop, afterLastStop);
      holdFor(permit.left(), 2 * refusalTakes);
    }
  }

  void refused(Permit permit, long now, long retryAfter, int othersInFlight) {
    holdFor(now, retryAfter);
    if (permit.number() < afterLastStop) {
      return;
    }
    boolean stillClosed = isOneAtATime() || (stops > 0 && permit.number() == afterLastStop);
    boolean telling = learner.refused(permit, retryAfter > 0);
    if (telling || stillClosed) {
      if (stillClosed && othersInFlight == 0) {
        holdFor(now, (long) (Math.min(10, secondsUntilProbe(retryAfter > 0)) * SECOND));
        probes++;
      }
      stop(permit, now, retryAfter, othersInFlight);
      // While nothing gets through there is nothing to measure; only the pause grows.
      toReview = telling && (!isOneAtATime() || othersInFlight > 0) ? permit : null;
    }
  }

  private void stop(Permit permit, long now, long retryAfter, int othersInFlight) {
    if (stops++ == 0) {
      firstStop = now;
      afterFirstStop = NONE_YET;
    }
    lastStop = now;
    afterLastStop = NONE_YET;
    refusalTakes = Math.min(permit.roundTrip(), SLOWEST_REFUSAL);
    askedPause = retryAfter;
    long wait = Math.max(2 * refusalTakes + STRAGGLERS, Math.min(retryAfter, SLOWEST_REFUSAL));
    untilReview.restart(now, othersInFlight > 0 ? wait : 0);
  }

  /**
   * A gateway that has taken nothing yet may well be refusing these very messages and no pace, so
   * many are tried before the pauses get long.
   */
  private double secondsUntilProbe(boolean toldHowLong) {
    if (toldHowLong) {
      return 0.06 * Math.pow(2, probes);
    }
    return everTaken || learner.perSecond() != null
        ? 0.25 * Math.pow(3, probes)
        : 0.01 * Math.pow(1.15, probes);
  }

  void taken(Permit permit) {
    everTaken = true;
    if (stops > 0 && permit.number() >= afterFirstStop) {
      // After a mere stop the refusals still count, or each next one would pass for a lone stray.
      if (probes > 0 || askedPause > 0) {
        learner.reopened(permit.issued(), permit.issued() - firstStop);
      }
      stops = 0;
      probes = 0;
    }
  }

  void holdFor(long now, long nanos) {
    pause.extend(now, nanos);
  }

  long pausedFor(long now) {
    return pause.waitAt(now);
  }

  boolean isThrottled() {
    return stops > 0;
  }

  boolean isOneAtATime() {
    return stops >= ONE_AT_A_TIME_FROM;
  }

  boolean isDown() {
    return stops >= DOWN_FROM && lastStop - firstStop >= SECOND / 2;
  }

  long throttledFor(long now) {
    return stops > 1 ? now - firstStop : 0;
  }
}
