package org.textspool.spool;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.SendResult;

/**
 * One request, and how it has ended so far.
 *
 * @param holdInDoubt the policy when it left, which a later run with another must still follow
 */
public record Attempt(
    Event result,
    Instant time,
    long execution,
    String gateway,
    boolean holdInDoubt,
    String reason,
    @Nullable String gatewayId) {

  public static Attempt leaving(Instant now, long execution, String gateway, boolean holdInDoubt) {
    return new Attempt(Event.SENDING, now, execution, gateway, holdInDoubt, "", null);
  }

  public Attempt answered(SendResult reply, Instant now) {
    String id = reply instanceof SendResult.Accepted accepted ? accepted.gatewayId() : null;
    return new Attempt(Event.of(reply), now, execution, gateway, holdInDoubt, reply.reason(), id);
  }
}
