package org.textspool.delivery;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.textspool.message.SendResult;
import org.textspool.spool.Attempts;
import org.textspool.util.Durations;

/**
 * Turns a reply into a message's fate. Pure but for the injected randomness.
 *
 * @param backoff the first wait of a deferred message, which doubles up to {@code longestBackoff}
 * @param retryFor how long after its first deferral a message fails
 */
public record RetryPolicy(
    boolean holdInDoubt,
    Duration backoff,
    Duration longestBackoff,
    Duration retryFor,
    Duration retryAfterCap,
    RandomGenerator random) {
  static final int TRIES_IN_A_RUN = 3;
  static final int MOST_UNANSWERED = 3;
  static final int MOST_STRIKES = 6;
  private static final Duration QUICK_RETRY = Duration.ofMillis(200);
  private static final Duration LONGEST_QUICK_RETRY = Duration.ofSeconds(3);

  /**
   * @param outage the gateway is failing everyone, so this is not the message's fault
   */
  Decision decide(
      SendResult reply, Attempts before, Progress progress, boolean outage, Instant now) {
    String reason = reply.reason();
    if (reply instanceof SendResult.Accepted) {
      return new Decision(Outcome.SENT, reason, before.plusCharge(), null);
    }
    if (reply instanceof SendResult.Rejected) {
      return new Decision(Outcome.FAILED, reason, before.plusCharge(), null);
    }
    if (reply instanceof SendResult.Throttled throttled) {
      return afterThrottle(throttled, before, progress, now);
    }
    if (reply instanceof SendResult.PassingFault) {
      return afterFault(reason, before, progress, outage, now);
    }
    if (reply instanceof SendResult.InDoubt doubt) {
      Attempts attempts = before.plusDoubt(doubt.unanswered());
      return reasonToHold(holdInDoubt, attempts, reason)
          .map(why -> new Decision(Outcome.HELD, why, attempts.plusCharge(), null))
          .orElseGet(() -> afterFault(reason, attempts, progress, outage, now));
    }
    return new Decision(Outcome.AGAIN, reason, before, now);
  }

  /** For a message whose last attempt is in doubt. */
  static Optional<String> reasonToHold(boolean holdInDoubt, Attempts attempts, String reason) {
    if (holdInDoubt) {
      return Optional.of("it may have been sent: " + reason);
    }
    return attempts.unanswered() < MOST_UNANSWERED
        ? Optional.empty()
        : Optional.of("it may have been sent up to " + attempts.inDoubt() + " times: " + reason);
  }

  private Decision afterThrottle(
      SendResult.Throttled reply, Attempts attempts, Progress progress, Instant now) {
    Duration asked = Objects.requireNonNullElse(reply.retryAfter(), Duration.ZERO);
    Instant allowed = now.plus(shorter(asked, retryAfterCap));
    if (progress.strikes >= MOST_STRIKES) {
      return defer("throttled while others pass: " + reply.reason(), attempts, now, allowed);
    }
    // Later than the pool's own pause, so that another message shows whose limit it was.
    Duration extra = doubled(QUICK_RETRY, progress.throttles - 1, LONGEST_QUICK_RETRY);
    return new Decision(Outcome.AGAIN, reply.reason(), attempts, allowed.plus(extra));
  }

  private Decision afterFault(
      String reason, Attempts attempts, Progress progress, boolean outage, Instant now) {
    if (outage) {
      return new Decision(Outcome.AGAIN, reason, attempts, now.plus(QUICK_RETRY));
    }
    // In a group, other nodes may have made the tries before this one.
    progress.faults = Math.max(progress.faults, attempts.charged() % TRIES_IN_A_RUN) + 1;
    if (progress.faults >= TRIES_IN_A_RUN) {
      return defer(reason, attempts.plusCharge(), now, now);
    }
    Duration pause = doubled(QUICK_RETRY, progress.faults - 1, LONGEST_QUICK_RETRY);
    return new Decision(Outcome.AGAIN, reason, attempts.plusCharge(), now.plus(pause));
  }

  private Decision defer(String reason, Attempts attempts, Instant now, Instant notBefore) {
    Instant since = Objects.requireNonNullElse(attempts.troubleSince(), now);
    if (!now.isBefore(since.plus(retryFor))) {
      String why = "still not taken after " + Durations.format(retryFor) + ": " + reason;
      return new Decision(Outcome.FAILED, why, attempts, null);
    }
    Instant due = now.plus(doubled(backoff, attempts.deferrals(), longestBackoff));
    return new Decision(
        Outcome.DEFERRED,
        reason,
        attempts.plusDeferral(now),
        due.isBefore(notBefore) ? notBefore : due);
  }

  /** Up to a quarter is taken off at random, so that what failed together returns spread out. */
  private Duration doubled(Duration first, int times, Duration cap) {
    double millis = Math.min(Math.scalb((double) first.toMillis(), times), (double) cap.toMillis());
    return Duration.ofMillis((long) (millis * (1 - random.nextDouble() / 4)));
  }

  private static Duration shorter(Duration a, Duration b) {
    return a.compareTo(b) < 0 ? a : b;
  }
}
