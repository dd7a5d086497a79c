package org.textspool.schedule;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.InDoubtPolicy;
import org.textspool.routing.Gateway;
import org.textspool.store.Attempt;

/**
 * Finds an urgent message the gateway that is likeliest to take it soon, which is never a probe.
 */
final class UrgentRoute {
  /** For a longer pause or gap in the rate, the next gateway is asked. */
  private static final long SHORT_WAIT = 2_000_000_000L;

  /** For a longer one at every gateway that is up, a probe is the better chance. */
  private static final long LONG_WAIT = 30_000_000_000L;

  private UrgentRoute() {}

  /** Null if no gateway that is up can take it. */
  static NextMessage.@Nullable Choice choose(QueueEntry entry) {
    long wait = Long.MAX_VALUE;
    for (Gateway gateway : candidates(entry)) {
      Gateway.Admitted answer = gateway.admit(entry.traits(), entry.row().plan().segments());
      if (answer.ticket() != null) {
        return new NextMessage.Choice(new Assignment(entry, gateway, answer.ticket()), 0);
      }
      if (answer.nanos() <= SHORT_WAIT || answer.nanos() == Long.MAX_VALUE) {
        return new NextMessage.Choice(null, Math.min(wait, answer.nanos()));
      }
      wait = Math.min(wait, answer.nanos());
    }
    return wait <= LONG_WAIT ? new NextMessage.Choice(null, wait) : null;
  }

  /** The gateway that has just failed the message is none, so that the others get their turn. */
  private static List<Gateway> candidates(QueueEntry entry) {
    Attempt last = entry.row().past().last();
    String failed =
        last != null && last.policy() == InDoubtPolicy.REROUTE && last.result() != Event.THROTTLED
            ? last.gateway()
            : null;
    return entry.route().stream()
        .filter(gateway -> !gateway.plan().name().equals(failed) && !gateway.isHanging())
        .filter(gateway -> gateway.outage() == null && !gateway.isDownFor(entry.traits()))
        .sorted(
            Comparator.comparing(
                gateway ->
                    gateway.hasJustFailed() || gateway.isSuspended(entry.traits().recipient())))
        .toList();
  }
}
