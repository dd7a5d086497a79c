package org.textspool.pacing;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;

/**
 * The pace of one gateway: the stated rate, narrowed by what its replies have taught. It never
 * sleeps, and its caller keeps it to one thread at a time. Times are monotonic nanoseconds.
 */
public final class Pacer {
  /**
   * A request is not held for long once its attempt is committed, since a crash leaves it in doubt.
   */
  private static final long LONGEST_HOLD = 1_500_000_000;

  private static final long POLL_FOR_PLACE = 500_000;

  /** The seconds that a request usually waits for its commit. */
  private static final double COMMIT = 0.004;

  private final @Nullable Rate rate;
  private final Limiter limiter;
  private final int workers;
  private final long retryAfterCap;
  private final Learner learner;
  private final Spacing learntGaps = new Spacing();
  private final Backoff backoff;
  private final Ramp ramp;
  private final ColdStart coldStart = new ColdStart();
  private final Departures departures;
  private long sent;

  /** The permits that are out, and those of them whose requests have left. */
  private int permits;

  private int inFlight;

  /** Since the last permit, a request has had to wait for the learnt rate. */
  private boolean waited;

  /** The share of recent permits that took the last free worker. */
  private double crowding;

  /** The limiter keeps the rate, which is null if none was stated. */
  public Pacer(@Nullable Rate rate, Limiter limiter, int workers, Duration retryAfterCap) {
    this.rate = rate;
    this.limiter = limiter;
    this.retryAfterCap = retryAfterCap.toNanos();
    this.workers = workers;
    this.learner = new Learner(workers);
    this.backoff = new Backoff(learner);
    this.ramp = new Ramp(workers);
    this.departures = new Departures(rate);
    if (rate == null) {
      ramp.start();
    }
  }

  public Admission admit(long now, int cost) {
    long wait = backoff.waitAt(now);
    if (wait == 0 && permits >= concurrency() + permitsAhead()) {
      wait = Long.MAX_VALUE;
    }
    if (wait == 0) {
      wait = Math.max(gapAfter(cost) > 0 ? coldStart.waitAt(now, permits) : 0, ramp.waitAt(now));
    }
    if (wait == 0) {
      wait = learntGaps.waitAt(now);
      waited |= wait > 0;
    }
    if (wait == 0) {
      wait = limiter.tryTake(now, cost);
    }
    return wait > 0 ? new Admission.Wait(wait) : issue(now, cost);
  }

  /** Under a limit on requests in flight, the next ones are committed while they await a place. */
  private int permitsAhead() {
    int places = learner.places();
    if (places == workers || backoff.isOneAtATime()) {
      return 0;
    }
    double share = COMMIT / Math.max(COMMIT, learner.quickestReply());
    // Where replies are slow, the commit costs too little to be worth the polling.
    return share < 0.03 ? 0 : (int) Math.ceil(places * share);
  }

  private Permit issue(long now, int cost) {
    Permit permit = new Permit(now, cost, limiter.lastTaken());
    coldStart.issued(now, gapAfter(cost), permits);
    permits++;
    boolean full = permits >= learner.places();
    crowding += ((full ? 1 : 0) - crowding) / 20;
    ramp.issued(now);
    Double learnt = learner.perSecond();
    if (learnt != null) {
      learntGaps.advance(now, (long) (cost * 1e9 / learnt));
    }
    learner.issued(permit, waited, full);
    waited = false;
    return permit;
  }

  /**
   * How much longer a request must wait although it has its permit, or zero if it may leave now.
   * Permits that sat behind a commit would otherwise all leave at once, or after a refusal.
   */
  public long delayBeforeSending(Permit permit, long now) {
    long hold = Math.max(backoff.waitAt(now), backoff.pausedFor(now));
    if (hold == 0 && inFlight >= concurrency()) {
      hold = POLL_FOR_PLACE;
    }
    if (hold > 0 && now - permit.issued() < LONGEST_HOLD - hold) {
      return hold;
    }
    long early = permit.slot().waitAt(now);
    if (early > 0) {
      return early;
    }
    long gap = Math.max(gapAfter(permit.cost()), ramp.spacing());
    if (gap > 0) {
      long wait = departures.tryLeave(now, permit.cost(), gap, gap == ramp.spacing());
      if (wait > 2 * gap) {
        // New permits would only lengthen the line of those that are late.
        holdFor(now, wait - gap);
      }
      if (wait > 0) {
        return wait;
      }
    }
    leave(permit, now);
    return 0;
  }

  private void leave(Permit permit, long now) {
    if (!permit.hasLeft()) {
      inFlight++;
      permit.leave(now, sent++);
      backoff.left(permit);
      learner.left(permit);
    }
  }

  /** After an outage: starts with one request, and brings the others in over a few round trips. */
  public void rampUp() {
    ramp.start();
  }

  /** For a permit that was not used, or whose reply says nothing about the gateway's load. */
  public void release(Permit permit) {
    // A request that failed most likely used up some of the gateway's rate all the same.
    end(permit, permit.left(), false);
  }

  private void end(Permit permit, long now, boolean refused) {
    permits--;
    inFlight -= permit.hasLeft() ? 1 : 0;
    permit.end(now, refused);
    ramp.answered();
  }

  /** For a reply that took the message, rejected it or throttled it. Any other is only released. */
  public void finish(Permit permit, long now, SendResult reply) {
    leave(permit, permit.issued());
    holdFor(now, coldStart.answered() ? gapAfter(permit.cost()) : 0);
    if (reply instanceof SendResult.Throttled throttled) {
      Duration asked = throttled.retryAfter();
      long retryAfter = asked == null ? 0 : TimeUnit.NANOSECONDS.convert(asked);
      end(permit, now, true);
      backoff.refused(permit, now, Math.min(retryAfter, retryAfterCap), inFlight);
    } else if (reply instanceof SendResult.Accepted || reply instanceof SendResult.Rejected) {
      end(permit, now, false);
      backoff.taken(permit);
      learner.taken(permit);
      if (gapAfter(1) > 0) {
        departures.taken(permit.left(), now);
      }
    } else {
      release(permit);
    }
  }

  /** What the replies have taught, for {@link #resume} in a later run. Empty if nothing. */
  public Map<String, Double> learnt() {
    return learner.learnt();
  }

  /** Goes on from what an earlier run learnt. To be called before the first permit. */
  public void resume(Map<String, Double> learnt) {
    learner.resume(learnt);
    if (learner.perSecond() != null) {
      ramp.stop();
    }
  }

  /** Whether requests wait for anything but a free worker. */
  public boolean isPacing() {
    return perSecond() != null || backoff.isThrottled();
  }

  /** Whether the gateway has been throttling every request, without a break. */
  public boolean isDown() {
    return backoff.isDown();
  }

  /** Half the time for which it has throttled everything, so that a minute's quota can refill. */
  public Duration troubleFor(long now) {
    return Duration.ofNanos(backoff.throttledFor(now) / 2);
  }

  /** How long no request may leave, whoever sends it. */
  public long quietFor(long now) {
    return Math.max(
        Math.max(backoff.pausedFor(now), learntGaps.waitAt(now)), limiter.quietFor(now));
  }

  public void holdFor(long now, long nanos) {
    backoff.holdFor(now, nanos);
  }

  public Pace pace() {
    Double learnt = learner.perSecond();
    String why = "as fast as the workers can";
    if (isDown()) {
      why = "the gateway takes nothing; probing";
    } else if (backoff.isThrottled()) {
      why = "paused, because the gateway is throttling";
    } else if (learnt != null && (rate == null || learnt < rate.perSecond())) {
      why = "the gateway throttled a higher rate";
    } else if (learner.places() < workers) {
      why = "the gateway did not bear more requests at once";
    } else if (rate != null) {
      why = "rate is set to " + rate + (crowding > 0.5 ? ", but all workers are busy" : "");
    }
    return new Pace(perSecond(), concurrency(), why);
  }

  private int concurrency() {
    return backoff.isOneAtATime() ? 1 : learner.places();
  }

  /** Zero while no rate applies. */
  private long gapAfter(int cost) {
    Double pace = perSecond();
    return pace == null ? 0 : Math.round(cost * 1e9 / pace);
  }

  private @Nullable Double perSecond() {
    Double learnt = learner.perSecond();
    if (rate == null) {
      return learnt;
    }
    return learnt == null ? rate.perSecond() : Math.min(rate.perSecond(), learnt);
  }
}
