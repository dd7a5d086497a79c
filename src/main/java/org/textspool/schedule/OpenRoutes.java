package org.textspool.schedule;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Pause;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.store.Backlog;
import org.textspool.store.MessageRow;

/**
 * What the pauses leave of each route. A message whose own gateway is paused waits, since nobody
 * has asked for it to go another way. A paused fallback is passed over.
 */
public record OpenRoutes(Gateways gateways, List<Pause> pauses) {
  public boolean isPaused(Backlog.Lane lane) {
    return isPaused(List.of(lane.route().split(",")), lane.team());
  }

  /** Null if the message is paused. */
  @Nullable QueueEntry entryFor(MessageRow row, RetryState retry, Instant dueAt) {
    List<String> route = row.plan().route();
    if (!pauses.isEmpty()) {
      String team = row.facts().team();
      if (isPaused(route, team)) {
        return null;
      }
      route = route.stream().filter(name -> isOpen(name, team)).toList();
    }
    return QueueEntry.of(row, route, gateways, retry, dueAt);
  }

  /** A reroute changes the order, so a message's own gateway is known by its many fallbacks. */
  private boolean isPaused(List<String> route, String team) {
    return !pauses.isEmpty()
        && route.stream()
            .max(Comparator.comparingInt(this::countFallbacks))
            .filter(own -> !own.isEmpty() && !isOpen(own, team))
            .isPresent();
  }

  private boolean isOpen(String gateway, String team) {
    return pauses.stream().noneMatch(pause -> pause.covers(gateway, team));
  }

  private int countFallbacks(@Nullable String name) {
    Gateway gateway = gateways.named(name);
    return gateway == null ? -1 : 1 + countFallbacks(gateway.plan().fallback());
  }
}
