package org.textspool.store;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Attempts;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.SendResult;
import org.textspool.message.TextFit;

/**
 * What has been tried with a message, and what follows from that.
 *
 * @param last its time is when the request left
 * @param retryAt the end of its back-off
 * @param deferredBy the node that left it for later
 * @param boundTo the only gateway that it may use: one that may have it already, or that a person
 *     chose
 * @param released a person has asked for it to go, whatever went before under its key
 * @param confirmed its gateway has shown that it has the message
 */
public record Past(
    Attempts attempts,
    @Nullable Attempt last,
    @Nullable Instant retryAt,
    @Nullable String deferredBy,
    @Nullable String boundTo,
    boolean released,
    boolean confirmed) {
  public static final Past NONE = of(Attempts.NONE, null);

  public static Past of(Attempts attempts, @Nullable String boundTo) {
    return new Past(attempts, null, null, null, boundTo, false, false);
  }

  public boolean wasTried() {
    return attempts.requests() > 0;
  }

  /** Whether it is in doubt, and its policy was put off to give a receipt or a look-up time. */
  public boolean awaitsEvidence() {
    return last != null && last.awaitsEvidence();
  }

  public Past leaving(Attempt attempt, TextFit fit) {
    return new Past(attempts.plusRequest(fit), attempt, null, null, boundTo, released, confirmed);
  }

  /** Once the request has ended. Evidence that came meanwhile counts only for a doubt. */
  public Past answered(
      SendResult result, Attempts counts, @Nullable Instant due, @Nullable String deferring) {
    Attempt attempt = requireNonNull(last);
    boolean binds =
        result instanceof SendResult.InDoubt && attempt.policy() != InDoubtPolicy.REROUTE;
    return new Past(
        counts,
        attempt.answered(result),
        due,
        deferring,
        binds ? attempt.gateway() : boundTo,
        released,
        confirmed && counts.inDoubt() > 0);
  }

  /** For a message that may have gone by a request of which nothing is on record. */
  public Past doubted() {
    Attempts counts = attempts.inDoubt() > 0 ? attempts : attempts.plusDoubt(true);
    return new Past(counts, last, null, null, boundTo, released, confirmed);
  }

  Past unreleased() {
    return new Past(attempts, last, retryAt, deferredBy, boundTo, false, confirmed);
  }

  /**
   * A fresh start, granted by a person. What may have arrived stays on record.
   *
   * @param gateway null to leave it bound as it is
   */
  public Past retried(@Nullable String gateway, boolean releasing) {
    return new Past(
        attempts.forgiven(),
        last == null ? null : last.forgiven(),
        null,
        null,
        gateway != null || attempts.inDoubt() == 0 ? gateway : boundTo,
        released || releasing,
        confirmed);
  }

  public Past retryingAt(Instant time) {
    return new Past(attempts, last, time, deferredBy, boundTo, released, confirmed);
  }
}
