package org.textspool.pacing;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;

/**
 * The pace of one gateway: the stated rate, narrowed by what its replies have taught. It never
 * sleeps, and its caller keeps it to one thread at a time. Times are monotonic nanoseconds.
 */
public final class Pacer {
  private static final long SECOND = 1_000_000_000;
  private static final long FIRST_PAUSE = SECOND / 4;
  private static final long LONGEST_PAUSE = 10 * SECOND;
  private static final long COOLS_AFTER = 4 * SECOND;

  /** After this many probes were throttled too, the gateway counts as closed. */
  private static final int CLOSED_AFTER = 4;

  private final @Nullable Rate rate;
  private final Limiter limiter;
  private final long retryAfterCap;
  private final Window window;
  private final Breaker breaker = new Breaker();
  private final Throughput throughput = new Throughput();
  private final Spacing pause = new Spacing();
  private final Departures departures = new Departures();
  private @Nullable LearntRate learnt;
  private int timesLearnt;
  private boolean lessonDue;
  private int inFlight;

  /** The share of recent permits that took the last free worker. */
  private double crowding;

  private long generation;

  /**
   * A request is slow to leave a new JVM or to open a connection, and the next ones would bunch up
   * behind it. So it goes alone, and the rate counts from its reply.
   */
  private boolean cold = true;

  private long lastIssued;

  /** Back-offs since the gateway last took a message. Above zero, requests go one at a time. */
  private int setbacks;

  private long troubleSince;
  private long lastClosure;
  private long takenSinceClosure;

  /** The limiter keeps the rate, which is null if none was stated. */
  public Pacer(@Nullable Rate rate, Limiter limiter, int workers, Duration retryAfterCap) {
    this.rate = rate;
    this.limiter = limiter;
    this.retryAfterCap = retryAfterCap.toNanos();
    this.window = new Window(workers);
  }

  public Admission admit(long now, int cost) {
    long paused = pause.waitAt(now);
    if (paused > 0 || inFlight >= concurrency()) {
      return new Admission.Wait(paused > 0 ? paused : Long.MAX_VALUE);
    }
    if (rate != null && cold && inFlight == 1 && now - lastIssued < SECOND) {
      return new Admission.Wait(lastIssued + SECOND - now);
    }
    if (lessonDue) {
      learn();
    }
    long wait = learnt == null ? 0 : learnt.waitAt(now);
    wait = wait > 0 ? wait : limiter.tryTake(now, cost);
    if (wait > 0) {
      return new Admission.Wait(wait);
    }
    if (learnt != null) {
      learnt.take(now, cost);
    }
    return issue(now, cost);
  }

  private Permit issue(long now, int cost) {
    cold |=
        rate != null
            && inFlight == 0
            && now - lastIssued > COOLS_AFTER + rate.timeFor(cost).toNanos();
    Permit permit = new Permit(now, cost, generation);
    throughput.add(permit);
    lastIssued = now;
    inFlight++;
    crowding += ((inFlight >= window.size() ? 1 : 0) - crowding) / 20;
    return permit;
  }

  /**
   * How much longer a request must wait although it has its permit, or zero if it may leave now.
   * Permits that sat behind slow work would otherwise all leave at once.
   */
  public long delayBeforeSending(Permit permit, long now) {
    Double pace = perSecond();
    if (pace == null) {
      return 0;
    }
    long gap = (long) (permit.cost * SECOND / pace);
    long wait = departures.tryLeave(now, gap);
    if (wait > 2 * gap) {
      // New permits would only lengthen the line of those that are late.
      holdFor(now, wait);
    }
    return wait;
  }

  /** After an outage: starts with one request at a time, and doubles with each round of replies. */
  public void rampUp() {
    window.rampUp();
  }

  /** For a permit that was not used, or whose reply says nothing about the gateway's load. */
  public void release(Permit permit) {
    permit.refused = true;
    inFlight--;
  }

  /**
   * @param firstTry the message has never failed before
   */
  public void finish(Permit permit, long now, boolean firstTry, SendResult reply) {
    if (cold && rate != null) {
      holdFor(now, rate.timeFor(permit.cost).toNanos());
    }
    cold = false;
    boolean current = permit.generation == generation;
    if (reply instanceof SendResult.Accepted || reply instanceof SendResult.Rejected) {
      taken(permit, current, now);
    } else if (reply instanceof SendResult.Throttled throttled) {
      permit.refused = true;
      throttled(throttled.retryAfter(), current, now);
    } else if (current) {
      breaker.failed(firstTry, reply instanceof SendResult.Unreachable);
      if (breaker.isOpen()) {
        window.rampUp();
        setBack(now, FIRST_PAUSE, 0);
      }
    }
    inFlight--;
  }

  /** Whether requests wait for anything but a free worker. */
  public boolean isPacing() {
    return rate != null || learnt != null || setbacks > 0;
  }

  /** Whether the gateway is taking nothing from anyone. */
  public boolean isDown() {
    return breaker.isOpen() || setbacks > CLOSED_AFTER;
  }

  /** How long it has been down. Throttling counts half, so that a minute's quota can refill. */
  public Duration troubleFor(long now) {
    return Duration.ofNanos(setbacks > 1 ? (now - troubleSince) / (breaker.isOpen() ? 1 : 2) : 0);
  }

  /** How long no request may leave, whoever sends it. */
  public long quietFor(long now) {
    return Math.max(pause.waitAt(now), limiter.quietFor(now));
  }

  public void holdFor(long now, long nanos) {
    if (nanos > pause.waitAt(now)) {
      pause.restart(now, nanos);
    }
  }

  public Pace pace() {
    String why = "as fast as the workers can";
    if (isDown()) {
      why = "the gateway takes nothing; probing";
    } else if (setbacks > 0) {
      why = "paused, because the gateway is throttling";
    } else if (learnt != null && (rate == null || learnt.perSecond() < rate.perSecond())) {
      why = "the gateway throttled a higher rate";
    } else if (window.isNarrowed()) {
      why = "the gateway did not bear more requests at once";
    } else if (rate != null) {
      why = "rate is set to " + rate + (crowding > 0.5 ? ", but all workers are busy" : "");
    }
    return new Pace(perSecond(), concurrency(), why);
  }

  private int concurrency() {
    return setbacks > 0 ? 1 : window.size();
  }

  private @Nullable Double perSecond() {
    if (learnt == null) {
      return rate == null ? null : rate.perSecond();
    }
    return rate == null ? learnt.perSecond() : Math.min(rate.perSecond(), learnt.perSecond());
  }

  private void taken(Permit permit, boolean current, long now) {
    takenSinceClosure += permit.cost;
    if (!current) {
      return;
    }
    if (setbacks > 2 && !breaker.isOpen()) {
      lastClosure = now - troubleSince;
      takenSinceClosure = permit.cost;
    }
    setbacks = 0;
    breaker.reset();
    window.accepted(now);
    if (learnt != null) {
      learnt.accepted(permit.cost);
      learnt = learnt.isOutgrown() ? null : learnt;
    }
  }

  private void throttled(@Nullable Duration retryAfter, boolean current, long now) {
    long asked = 0;
    if (retryAfter != null) {
      asked = Math.min(TimeUnit.NANOSECONDS.convert(retryAfter), retryAfterCap);
      holdFor(now, asked);
    }
    if (!current) {
      window.alsoRefused();
    } else if (setbacks == 0 && window.explains(inFlight, perSecond() != null, now, asked)) {
      generation++;
    } else {
      // While nothing gets through there is no rate to measure; only the pause grows.
      lessonDue = setbacks == 0;
      setBack(now, asked > 0 ? FIRST_PAUSE / 8 : 2 * FIRST_PAUSE, asked);
    }
  }

  private void setBack(long now, long firstPause, long atLeast) {
    if (setbacks == 0) {
      troubleSince = now;
    }
    holdFor(now, Math.max(atLeast, Math.min(LONGEST_PAUSE, firstPause << Math.min(setbacks, 12))));
    setbacks++;
    generation++;
  }

  private void learn() {
    lessonDue = false;
    double observedRate = throughput.perSecond(perSecond());
    if (lastClosure > 0
        && takenSinceClosure / Math.max(observedRate, 1e-3) * SECOND < lastClosure / 4.0) {
      // A short burst and then a long closure is a quota over a longer window.
      observedRate =
          takenSinceClosure
              / (lastClosure / 1e9 + takenSinceClosure / Math.max(observedRate, 1e-3));
    }
    lastClosure = 0;
    if (observedRate > 0) {
      learnt = new LearntRate(observedRate, ++timesLearnt);
      window.reopen();
    }
  }
}
