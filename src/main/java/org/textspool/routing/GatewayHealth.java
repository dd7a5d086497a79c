package org.textspool.routing;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Outage;
import org.textspool.message.SendResult;
import org.textspool.pacing.Permit;
import org.textspool.util.Time;

/**
 * Whether a gateway is well, judged by comparing its replies to different messages. A gateway that
 * is not gets one probe at a time, ever more rarely, until it takes one. Pure logic.
 */
final class GatewayHealth {
  private static final long SECOND = 1_000_000_000;
  private static final int FAILURES_TO_LOOK_DOWN = 2;

  /** Each probe after a reply that needs a rule may cost another held message. */
  private static final long PAUSE_FOR_A_RULE = 600 * SECOND;

  private final Suspects suspects = new Suspects();
  private @Nullable FailureStreak streak;
  private long requests;
  private long passes;
  private long waryUntil = Long.MIN_VALUE;
  private @Nullable Trouble trouble;
  private boolean needsRule;

  /**
   * @param resting its requests are spaced out, and their failures count against no message
   * @param unreachable no request gets a reply that can be read, so no message can be to blame
   */
  private record Trouble(
      Outage outage,
      long began,
      long lastFailure,
      int probes,
      boolean resting,
      boolean unreachable) {}

  Ticket issue(Permit permit) {
    return new Ticket(permit, ++requests, passes);
  }

  /** Answers whether the gateway has thereby come back from a rest. */
  boolean answered(Traits message, Ticket ticket, SendResult result) {
    boolean accepted = result instanceof SendResult.Accepted;
    passes += accepted ? 1 : 0;
    suspects.passed(message);
    boolean wasResting = trouble != null && trouble.resting();
    // A rejection shows that the gateway is there, but not that the account is good.
    if (streak == null || (!accepted && streak.hasRefusal())) {
      return false;
    }
    if (streak.isProbe(ticket)) {
      needsRule = false;
      streak = null;
      trouble = null;
      return wasResting;
    }
    if (!wasResting) {
      streak.interrupt();
    }
    return false;
  }

  /**
   * @param othersLeft whether any message that passes the test is still to be tried
   */
  Blame failed(
      Traits message,
      Ticket ticket,
      SendResult result,
      Predicate<Predicate<Traits>> othersLeft,
      Time time) {
    boolean unreachable = clearsEveryMessage(result);
    Blame own = unreachable ? null : blameOf(message, ticket, result, time.nanos());
    if (own != null) {
      return own;
    }
    FailureStreak failing = streak == null ? new FailureStreak(requests) : streak;
    streak = failing;
    failing.add(message, ticket, result);
    waryUntil = result instanceof SendResult.Throttled ? waryUntil : time.nanos() + 60 * SECOND;
    boolean alone = isAlone(message, othersLeft);
    if (unreachable || failing.isLong() || (alone && result instanceof SendResult.Fatal)) {
      return rest(ticket, result, time);
    }
    if (alone
        && !(result instanceof SendResult.Throttled)
        && failing.failures() >= FAILURES_TO_LOOK_DOWN) {
      goDown(result, 0, false, time);
    }
    return alone ? Blame.UNTESTABLE : Blame.OPEN;
  }

  /** The passing faults of a single message send it to a fallback, but are no cause for alarm. */
  @Nullable Outage outage() {
    return trouble == null || (!trouble.resting() && streak().size() == 1)
        ? null
        : trouble.outage();
  }

  /** Null unless the next request should be chosen to differ from those that failed. */
  @Nullable FailureStreak comparison() {
    return streak != null && (streak.hasRefusal() || streak.failures() > 1) ? streak : null;
  }

  /** Whether it has failed within a minute, other than by throttling, and taken nothing since. */
  boolean hasJustFailed(long now) {
    return streak != null && now < waryUntil;
  }

  /** Whether only one probe may be in flight. */
  boolean isCautious() {
    return (streak != null && streak.hasRefusal()) || (trouble != null && trouble.resting());
  }

  /** Whether the message had better use a fallback. */
  boolean isDownFor(Traits message) {
    return trouble != null && (trouble.unreachable() || streak().predicts(message));
  }

  /** Whether the message may only go as a probe, when one is due. */
  boolean blocks(Traits message) {
    return isDownFor(message)
        && trouble().resting()
        && (trouble().unreachable() || isConclusive() || !suspects.isTestable(message, passes));
  }

  /** Whether that holds for every message. */
  boolean blocksAll() {
    return trouble != null
        && trouble.resting()
        && (trouble.unreachable() || (streak().isLong() && isConclusive()));
  }

  long waitBeforeProbe(long now) {
    if (trouble == null || !trouble.resting()) {
      return 0;
    }
    if (needsRule) {
      return Math.max(0, trouble.lastFailure() + PAUSE_FOR_A_RULE - now);
    }
    // A refused account takes a person to mend, and too many tries can get it locked.
    long pause =
        isRefusing()
            ? Math.min(30 * SECOND, SECOND << Math.min(trouble.probes(), 5))
            : Math.min(10 * SECOND, (SECOND / 4) << Math.min(trouble.probes(), 6));
    return Math.max(0, trouble.lastFailure() + pause - now);
  }

  /** Whether its trouble is a refusal, which waiting is not likely to end. */
  boolean isRefusing() {
    return trouble != null && (needsRule || (!trouble.unreachable() && streak().hasRefusal()));
  }

  boolean isConclusive() {
    return streak != null && streak.isConclusive();
  }

  /** From the first to the last failure of this outage. */
  Duration downFor() {
    return Duration.ofNanos(trouble == null ? 0 : trouble.lastFailure() - trouble.began());
  }

  boolean isSuspended(String recipient, long now) {
    return suspects.isSuspended(recipient, now);
  }

  /** Null unless there is evidence against this message or its recipient. */
  private @Nullable Blame blameOf(Traits message, Ticket ticket, SendResult result, long now) {
    if (blocks(message) && (isConclusive() || trouble().unreachable())) {
      return null;
    }
    Blame blame = suspects.failed(message, ticket, result, isConclusive(), now).orElse(null);
    if (blame == Blame.MESSAGE && streak != null && streak.contains(message)) {
      streak = null;
      trouble = null;
    }
    return blame;
  }

  /** Whether no further try, of this message or of another, would show whose fault it is. */
  private boolean isAlone(Traits message, Predicate<Predicate<Traits>> othersLeft) {
    return !othersLeft.test(other -> !streak().contains(other))
        && (isConclusive() || !suspects.isTestable(message, passes));
  }

  /** Whether no message can be to blame. A reply that needs a rule counts until a probe passes. */
  private boolean clearsEveryMessage(SendResult result) {
    needsRule |= result instanceof SendResult.InDoubt doubt && doubt.needsRule();
    return needsRule || result instanceof SendResult.Unreachable;
  }

  private Blame rest(Ticket ticket, SendResult result, Time time) {
    int probes = 0;
    if (trouble != null && trouble.resting()) {
      probes =
          trouble.probes()
              + (streak().isProbe(ticket) && waitBeforeProbe(time.nanos()) == 0 ? 1 : 0);
    }
    goDown(result, probes, true, time);
    boolean certain = trouble().unreachable() || isConclusive();
    if (certain) {
      suspects.clear();
    }
    return certain || streak().isLong() ? Blame.GATEWAY : Blame.UNTESTABLE;
  }

  private void goDown(SendResult result, int probes, boolean resting, Time time) {
    boolean unreachable = needsRule || result instanceof SendResult.Unreachable;
    Outage outage =
        new Outage(
            trouble == null ? time.now() : trouble.outage().since(),
            result.reason() + (unreachable ? "" : streak().doubt()));
    trouble =
        new Trouble(
            outage,
            trouble == null ? time.nanos() : trouble.began(),
            time.nanos(),
            probes,
            resting,
            unreachable);
  }

  private FailureStreak streak() {
    return requireNonNull(streak);
  }

  private Trouble trouble() {
    return requireNonNull(trouble);
  }
}
