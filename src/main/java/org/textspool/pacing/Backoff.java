package org.textspool.pacing;

/**
 * What the pool waits for after a refusal. A lone one holds it only until the next reply. A telling
 * one stops it until the other refusals are in and the learner has reviewed them.
 */
final class Backoff {
  private static final long LONGEST_WAIT_FOR_REPLIES = 300_000_000;

  /** Some refusals take this much longer than others to come back. */
  private static final long STRAGGLERS = 6_000_000;

  private final Learner learner;
  private final Streak streak = new Streak();
  private final Spacing pause = new Spacing();

  /** A request that is refused again in a freed place was not refused for want of places. */
  private final Spacing untilReply = new Spacing();

  private final Spacing untilReview = new Spacing();
  private boolean reviewDue;
  private boolean everTaken;
  private long refusalTakes;

  /** The number of the first permit since the last stop. Older ones say nothing of the new pace. */
  private long firstSinceStop;

  Backoff(Learner learner) {
    this.learner = learner;
  }

  long waitAt(long now) {
    if (reviewDue) {
      if (untilReview.waitAt(now) > 0) {
        return untilReview.waitAt(now);
      }
      reviewDue = false;
      holdFor(now, learner.review(now));
    }
    return Math.max(pause.waitAt(now), untilReply.waitAt(now));
  }

  /**
   * The first request after a stop gets a head start, or a closed gateway would refuse them all.
   */
  void issued(Permit permit) {
    if (streak.isOn() && permit.number() == firstSinceStop) {
      holdFor(permit.issued(), 2 * refusalTakes);
    }
  }

  void refused(Permit permit, long now, long retryAfter, long nextPermit, int othersInFlight) {
    holdFor(now, retryAfter);
    if (permit.number() < firstSinceStop) {
      return;
    }
    untilReply.restart(now, othersInFlight > 0 ? LONGEST_WAIT_FOR_REPLIES : 0);
    boolean stillClosed =
        streak.isOneAtATime() || (streak.isOn() && permit.number() == firstSinceStop);
    if (!learner.refused(permit, retryAfter) && !stillClosed) {
      return;
    }
    firstSinceStop = nextPermit;
    refusalTakes = Math.min(now - permit.issued(), LONGEST_WAIT_FOR_REPLIES);
    streak.stopped(now, nextPermit);
    if (stillClosed && othersInFlight == 0) {
      holdFor(now, streak.pause(retryAfter > 0, !everTaken && learner.perSecond() == null));
    }
    // While nothing gets through there is nothing to measure; only the pause grows.
    if (!streak.isOneAtATime() || othersInFlight > 0) {
      reviewDue = true;
      untilReview.restart(now, othersInFlight > 0 ? 2 * refusalTakes + STRAGGLERS : 0);
    }
  }

  void taken(Permit permit) {
    everTaken = true;
    released();
    if (streak.isEndedBy(permit)) {
      learner.reopened(permit.issued(), streak.refusedFor(permit.issued()));
      streak.end();
    }
  }

  void released() {
    untilReply.clear();
  }

  void holdFor(long now, long nanos) {
    pause.extend(now, nanos);
  }

  long pausedFor(long now) {
    return pause.waitAt(now);
  }

  boolean isThrottled() {
    return streak.isOn();
  }

  boolean isOneAtATime() {
    return streak.isOneAtATime();
  }

  boolean isDown() {
    return streak.isDown();
  }

  long throttledFor(long now) {
    return streak.lengthAt(now);
  }
}
