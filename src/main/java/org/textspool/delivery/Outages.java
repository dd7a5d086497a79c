package org.textspool.delivery;

import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.textspool.message.SendResult;
import org.textspool.util.Durations;

/**
 * Announces a gateway's going and coming, and decides when to give it up. Under the board's lock.
 */
final class Outages {
  private final Gateways routes;
  private final Tally tally;
  private final Set<Gateway> announced = new HashSet<>();

  Outages(Gateways routes, Tally tally) {
    this.routes = routes;
    this.tally = tally;
  }

  /** Present if the execution must end. */
  Optional<StopReason> review(Gateway route, SendResult reply, DrainPolicy policy, long now) {
    if (route.abandonedFor() != null) {
      return Optional.empty();
    }
    if (reply instanceof SendResult.Fatal) {
      route.abandon(route.title() + " cannot be used: " + reply.reason());
      return routes.fallbackOf(route) == null ? Optional.of(abandonment()) : goOnWithout(route);
    }
    boolean watching = policy.mode() == Mode.WATCH;
    Duration trouble = route.pacer().troubleFor(now);
    if (!watching && !trouble.isZero() && trouble.compareTo(policy.giveUpAfter()) >= 0) {
      route.abandon(
          "%s took nothing for %s: %s"
              .formatted(route.title(), Durations.format(trouble), reply.reason()));
      return goOnWithout(route);
    }
    if (!route.pacer().isDown()) {
      if (announced.remove(route)) {
        tally.announce(route.title() + " is back; speeding up");
      }
    } else if (announced.add(route)) {
      Gateway fallback = routes.fallbackOf(route);
      tally.announce(
          "%s is out (%s); probing %s%s"
              .formatted(
                  route.title(),
                  reply.reason(),
                  watching ? "until it is back" : "for " + Durations.format(policy.giveUpAfter()),
                  fallback == null ? "" : ", and using " + fallback.title() + " meanwhile"));
    }
    return Optional.empty();
  }

  /** The ending of an execution whose remaining messages have no gateway left. */
  StopReason abandonment() {
    String reasons =
        routes.all().stream()
            .map(Gateway::abandonedFor)
            .filter(Objects::nonNull)
            .collect(Collectors.joining("; "));
    // A message can also become due in the very moment in which the run ends.
    return reasons.isEmpty() ? StopReason.DRAINED : StopReason.failed(reasons);
  }

  private Optional<StopReason> goOnWithout(Gateway route) {
    if (routes.all().stream().allMatch(other -> other.abandonedFor() != null)) {
      return Optional.of(abandonment());
    }
    tally.notice(route.abandonedFor() + "; going on with the other gateways");
    return Optional.empty();
  }
}
