package org.textspool.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.ReceiptTerms;
import org.textspool.message.SendResult;

/**
 * One request, and how it has ended so far.
 *
 * @param policy the one under which it left, which a later run with another must still follow
 * @param terms likewise
 */
public record Attempt(
    Event result,
    Instant time,
    long execution,
    String gateway,
    InDoubtPolicy policy,
    String reason,
    @Nullable String gatewayId,
    ReceiptTerms terms) {

  public static Attempt leaving(Instant now, long execution, String gateway, InDoubtPolicy policy) {
    return new Attempt(Event.SENDING, now, execution, gateway, policy, "", null, ReceiptTerms.NONE);
  }

  public Attempt under(ReceiptTerms others) {
    return new Attempt(result, time, execution, gateway, policy, reason, gatewayId, others);
  }

  /** Whether it is in doubt, and its policy was put off to give a receipt or a look-up time. */
  public boolean awaitsEvidence() {
    return result == Event.IN_DOUBT && !terms.doubtWait().isZero();
  }

  public Attempt answered(SendResult answer) {
    String id = answer instanceof SendResult.Accepted accepted ? accepted.gatewayId() : gatewayId;
    return new Attempt(
        Event.of(answer), time, execution, gateway, policy, answer.reason(), id, terms);
  }

  /** After a person's {@code retry}, nothing follows from it any more. */
  public Attempt forgiven() {
    return new Attempt(
        Event.RETRIED, time, execution, gateway, InDoubtPolicy.RESEND, "", gatewayId, terms);
  }
}
