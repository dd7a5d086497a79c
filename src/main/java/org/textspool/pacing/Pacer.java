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
  private final @Nullable Rate rate;
  private final Limiter limiter;
  private final long retryAfterCap;
  private final RequestLog log = new RequestLog();
  private final ConcurrencyWindow window;
  private final Learner learner;
  private final Backoff backoff;
  private final Ramp ramp;
  private final ColdStart coldStart;
  private final Departures departures;
  private long issued;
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
    this.window = new ConcurrencyWindow(workers);
    this.learner = new Learner(log, window);
    this.backoff = new Backoff(learner);
    this.ramp = new Ramp(workers);
    this.coldStart = new ColdStart(rate);
    this.departures = new Departures(rate);
    if (rate == null) {
      ramp.start();
    }
  }

  public Admission admit(long now, int cost) {
    long wait = backoff.waitAt(now);
    if (wait == 0 && inFlight >= concurrency()) {
      wait = Long.MAX_VALUE;
    }
    if (wait == 0) {
      wait = Math.max(coldStart.waitAt(now, inFlight), ramp.waitAt(now));
    }
    if (wait == 0) {
      wait = learner.waitAt(now);
      waited |= wait > 0;
    }
    if (wait == 0) {
      wait = limiter.tryTake(now, cost);
    }
    return wait > 0 ? new Admission.Wait(wait) : issue(now, cost);
  }

  private Permit issue(long now, int cost) {
    Permit permit = new Permit(issued++, now, cost);
    coldStart.issued(permit, inFlight);
    inFlight++;
    boolean full = inFlight >= window.size();
    crowding += ((full ? 1 : 0) - crowding) / 20;
    ramp.issued(now);
    backoff.issued(permit);
    log.issued(permit);
    learner.issued(permit, waited || full);
    waited = false;
    return permit;
  }

  /**
   * How much longer a request must wait although it has its permit, or zero if it may leave now.
   * Permits that sat behind slow work would otherwise all leave at once.
   */
  public long delayBeforeSending(Permit permit, long now) {
    Double pace = perSecond();
    if (pace != null) {
      long gap = (long) (permit.cost() * 1e9 / pace);
      long wait = departures.tryLeave(now, permit.cost(), gap);
      if (wait > 2 * gap) {
        // New permits would only lengthen the line of those that are late.
        holdFor(now, wait - gap);
      }
      if (wait > 0) {
        return wait;
      }
    }
    log.left(permit, now);
    return 0;
  }

  /** After an outage: starts with one request, and brings the others in over a few round trips. */
  public void rampUp() {
    ramp.start();
  }

  /** For a permit that was not used, or whose reply says nothing about the gateway's load. */
  public void release(Permit permit) {
    inFlight--;
    log.released(permit);
    ramp.answered();
    backoff.released();
  }

  /** For a reply that took the message, rejected it or throttled it. Any other is only released. */
  public void finish(Permit permit, long now, SendResult reply) {
    holdFor(now, coldStart.answered(permit));
    if (reply instanceof SendResult.Throttled throttled) {
      Duration asked = throttled.retryAfter();
      long retryAfter = asked == null ? 0 : TimeUnit.NANOSECONDS.convert(asked);
      log.refused(permit, now, retryAfter > 0);
      backoff.refused(permit, now, Math.min(retryAfter, retryAfterCap), issued, inFlight - 1);
    } else if (reply instanceof SendResult.Accepted || reply instanceof SendResult.Rejected) {
      log.taken(permit, now);
      backoff.taken(permit);
      learner.taken(permit, now);
      window.taken(inFlight);
      departures.taken(log.leftAt(permit), now);
      ramp.taken(now - permit.issued());
    } else {
      release(permit);
      return;
    }
    ramp.answered();
    inFlight--;
  }

  /** What the replies have taught, for {@link #resume} in a later run. Empty if nothing. */
  public Map<String, Double> learnt() {
    return learner.learnt();
  }

  /** Goes on from what an earlier run learnt. To be called before the first permit. */
  public void resume(Map<String, Double> learnt) {
    learner.resume(learnt);
    if (learner.perSecond() != null) {
      ramp.skipClimb();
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
    return Math.max(Math.max(backoff.pausedFor(now), learner.waitAt(now)), limiter.quietFor(now));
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
    } else if (window.isNarrowed()) {
      why = "the gateway did not bear more requests at once";
    } else if (rate != null) {
      why = "rate is set to " + rate + (crowding > 0.5 ? ", but all workers are busy" : "");
    }
    return new Pace(perSecond(), concurrency(), why);
  }

  private int concurrency() {
    return backoff.isOneAtATime() ? 1 : window.size();
  }

  private @Nullable Double perSecond() {
    Double learnt = learner.perSecond();
    if (rate == null) {
      return learnt;
    }
    return learnt == null ? rate.perSecond() : Math.min(rate.perSecond(), learnt);
  }
}
