package org.textspool.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.Attempts;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.Priority;
import org.textspool.message.SendResult;
import org.textspool.policy.ReceiptRules;
import org.textspool.policy.Validation;
import org.textspool.policy.Validator;
import org.textspool.routing.Assessment;
import org.textspool.routing.Blame;
import org.textspool.routing.Gateway;
import org.textspool.schedule.RetryState;
import org.textspool.store.Attempt;
import org.textspool.store.MessageRow;
import org.textspool.store.Past;
import org.textspool.util.Durations;

/**
 * Turns a reply into a message's fate. Pure but for the injected randomness.
 *
 * @param inDoubtHigh null to reroute where others are resent and there is a fallback
 * @param backoff the first wait of a deferred message, which doubles up to {@code longestBackoff}
 * @param retryFor how long after its first deferral a message fails
 */
public record RetryPolicy(
    InDoubtPolicy inDoubtUsually,
    @Nullable InDoubtPolicy inDoubtHigh,
    ReceiptRules receipts,
    Duration backoff,
    Duration longestBackoff,
    Duration retryFor,
    Duration retryAfterCap,
    RandomGenerator random) {
  private static final int TRIES_IN_A_RUN = 3;

  /**
   * A kill may come before the request has left, and a gateway's silence makes that likely. So such
   * attempts count towards holding a message only when it has had this many in doubt.
   */
  private static final int KILLS_EXCUSED = 7;

  private static final Duration QUICK_RETRY = Duration.ofMillis(200);
  private static final Duration LONGEST_QUICK_RETRY = Duration.ofSeconds(3);

  /**
   * What becomes of a message.
   *
   * @param dueAt when it may be tried again, if it stays in the queue
   */
  record Decision(
      Outcome outcome,
      String reason,
      Attempts attempts,
      @Nullable Instant dueAt,
      RetryState state) {
    static Decision end(Outcome outcome, String reason, Attempts attempts) {
      return new Decision(outcome, reason, attempts, null, RetryState.NONE);
    }
  }

  /** The attempt that a message is about to make, with the rules that it will be judged by. */
  Attempt leaving(MessageRow row, Gateway gateway, long execution, Instant now) {
    InDoubtPolicy policy = inDoubtUsually;
    if (row.facts().priority() == Priority.HIGH) {
      boolean canReroute = policy == InDoubtPolicy.RESEND && row.plan().route().size() > 1;
      policy = requireNonNullElse(inDoubtHigh, canReroute ? InDoubtPolicy.REROUTE : policy);
    }
    return Attempt.leaving(now, execution, gateway.plan().name(), policy)
        .under(receipts.termsAt(gateway.transport().twoWay(), policy));
  }

  /**
   * For an attempt that was in flight when its process died. A wait for evidence counts from now,
   * since nobody may have been listening for a receipt until now.
   */
  static Decision afterCrash(Past leaving, String reason, Instant now) {
    Attempt attempt = requireNonNull(leaving.last());
    Duration wait = attempt.terms().doubtWait();
    Attempts attempts =
        leaving
            .attempts()
            .plusDoubt(wait.isZero() || leaving.attempts().inDoubt() >= KILLS_EXCUSED);
    if (!wait.isZero()) {
      return new Decision(Outcome.DEFERRED, reason, attempts, now.plus(wait), RetryState.NONE);
    }
    return attempt
        .policy()
        .reasonToHold(attempts, reason)
        .map(why -> Decision.end(Outcome.HELD, why, attempts))
        .orElseGet(() -> Decision.end(Outcome.AGAIN, reason, attempts));
  }

  Decision decide(
      Assessment assessment,
      Past leaving,
      RetryState state,
      Validation.Sendable sendable,
      Instant now) {
    if (assessment.result() instanceof SendResult.InDoubt doubt
        && doubt.needsRule()
        && (requireNonNull(leaving.last()).policy() != InDoubtPolicy.REROUTE
            || sendable.route().size() == 1)) {
      // Another try would get the same reply, and might send it twice.
      Attempts doubted = leaving.attempts().plusDoubt(true).plusCharges(1);
      return Decision.end(
          Outcome.HELD,
          InDoubtPolicy.HOLD.reasonToHold(doubted, doubt.reason()).orElseThrow(),
          doubted);
    }
    Decision decision = decide(assessment.result(), assessment.blame(), leaving, state, now);
    int gateways = sendable.route().size();
    // Every gateway has its turn before the message is deferred or held.
    boolean anotherTurn =
        switch (decision.outcome()) {
          case AGAIN -> gateways > 1 && state.tries() < gateways;
          case DEFERRED, HELD -> leaving.attempts().requests() < gateways;
          default -> false;
        };
    RetryState next =
        decision.outcome() == Outcome.AGAIN ? decision.state() : state.after(state.faults(), 0);
    boolean elsewhere =
        anotherTurn
            && Validator.reroutes(
                requireNonNull(leaving.last()).policy(),
                Event.of(assessment.result()),
                sendable.message());
    return elsewhere
        ? new Decision(Outcome.AGAIN, decision.reason(), decision.attempts(), now, next)
        : decision;
  }

  private Decision decide(
      SendResult result, Blame blame, Past leaving, RetryState state, Instant now) {
    String reason = result.reason();
    Attempts attempts = leaving.attempts();
    if (result instanceof SendResult.Accepted || result instanceof SendResult.Rejected) {
      return Decision.end(
          result instanceof SendResult.Accepted ? Outcome.SENT : Outcome.FAILED,
          reason,
          attempts.plusCharges(1 + state.uncharged()));
    }
    if (result instanceof SendResult.Throttled throttled) {
      return afterThrottle(throttled, blame, attempts, state, now);
    }
    if (result instanceof SendResult.InDoubt doubt) {
      Attempts doubted = attempts.plusDoubt(doubt.unanswered());
      if (!requireNonNull(leaving.last()).terms().doubtWait().isZero()) {
        return awaitEvidence(requireNonNull(leaving.last()), reason, blame, doubted, state, now);
      }
      return requireNonNull(leaving.last())
          .policy()
          .reasonToHold(doubted, reason)
          .map(why -> Decision.end(Outcome.HELD, why, doubted.plusCharges(1 + state.uncharged())))
          .orElseGet(() -> afterFault(reason, blame, doubted, state, now));
    }
    if (result instanceof SendResult.PassingFault) {
      return afterFault(reason, blame, attempts, state, now);
    }
    if (blame == Blame.MESSAGE) {
      return Decision.end(
          Outcome.FAILED,
          reason + " (refused each time, while other messages passed)",
          attempts.plusCharges(1));
    }
    return again(
        reason,
        attempts,
        state.after(state.faults(), state.uncharged()),
        blame == Blame.GATEWAY ? now : now.plus(quickRetry(state.tries())));
  }

  /**
   * It is deferred, so that no run has to stay for it. The reader applies its policy afterwards.
   */
  private Decision awaitEvidence(
      Attempt attempt,
      String reason,
      Blame blame,
      Attempts attempts,
      RetryState state,
      Instant now) {
    Duration wait = attempt.terms().doubtWait();
    String why =
        "waits up to %s for evidence that it was sent: %s"
            .formatted(Durations.format(wait), reason);
    Attempts charged =
        blame == Blame.GATEWAY ? attempts : attempts.plusCharges(1 + state.uncharged());
    if (blame == Blame.GATEWAY
        || attempts.inDoubt() < TRIES_IN_A_RUN
        || attempt.policy().reasonToHold(attempts, reason).isPresent()) {
      return new Decision(Outcome.DEFERRED, why, charged, now.plus(wait), RetryState.NONE);
    }
    // One that is in doubt again and again backs off, and fails in the end, like any other.
    return defer(reason, charged, now, now.plus(wait));
  }

  private Decision afterThrottle(
      SendResult.Throttled reply, Blame blame, Attempts attempts, RetryState state, Instant now) {
    Duration asked = requireNonNullElse(reply.retryAfter(), Duration.ZERO);
    Instant allowed = now.plus(asked.compareTo(retryAfterCap) < 0 ? asked : retryAfterCap);
    if (blame == Blame.MESSAGE) {
      return defer("throttled while others pass: " + reply.reason(), attempts, now, allowed);
    }
    // Later than the pool's own pause, so that another message shows whose limit it was.
    return again(
        reply.reason(),
        attempts,
        state.after(state.faults(), state.uncharged()),
        allowed.plus(quickRetry(state.tries())));
  }

  private Decision afterFault(
      String reason, Blame blame, Attempts attempts, RetryState state, Instant now) {
    if (blame == Blame.GATEWAY) {
      return again(
          reason,
          attempts,
          state.after(state.faults() - state.uncharged(), 0),
          now.plus(QUICK_RETRY));
    }
    // In a group, other nodes may have made the tries before this one.
    int faults = Math.max(state.faults(), attempts.charged() % TRIES_IN_A_RUN) + 1;
    Attempts charged = attempts.plusCharges(1 + state.uncharged());
    if (faults >= TRIES_IN_A_RUN || blame == Blame.MESSAGE) {
      return defer(reason, charged, now, now);
    }
    Instant due = now.plus(quickRetry(faults - 1));
    return blame == Blame.OPEN
        ? again(reason, attempts, state.after(faults, state.uncharged() + 1), due)
        : again(reason, charged, state.after(faults, 0), due);
  }

  private static Decision again(String reason, Attempts attempts, RetryState state, Instant due) {
    return new Decision(Outcome.AGAIN, reason, attempts, due, state);
  }

  private Decision defer(String reason, Attempts attempts, Instant now, Instant notBefore) {
    if (!now.isBefore(requireNonNullElse(attempts.troubleSince(), now).plus(retryFor))) {
      return Decision.end(
          Outcome.FAILED,
          "still not taken after " + Durations.format(retryFor) + ": " + reason,
          attempts);
    }
    Instant due = now.plus(doubled(backoff, attempts.deferrals(), longestBackoff));
    return new Decision(
        Outcome.DEFERRED,
        reason,
        attempts.plusDeferral(now),
        due.isBefore(notBefore) ? notBefore : due,
        RetryState.NONE);
  }

  private Duration quickRetry(int earlierOnes) {
    return doubled(QUICK_RETRY, earlierOnes, LONGEST_QUICK_RETRY);
  }

  /** Up to a quarter is taken off at random, so that what failed together returns spread out. */
  private Duration doubled(Duration first, int times, Duration cap) {
    double millis = Math.min(Math.scalb((double) first.toMillis(), times), (double) cap.toMillis());
    return Duration.ofMillis((long) (millis * (1 - random.nextDouble() / 4)));
  }
}
