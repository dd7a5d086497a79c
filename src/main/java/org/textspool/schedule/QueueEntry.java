package org.textspool.schedule;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.textspool.message.Priority;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.routing.Traits;
import org.textspool.store.MessageRow;

/**
 * A message that is near its turn.
 *
 * @param route the gateway to use, and then those that may step in; empty if it needs no request
 * @param retry what this run remembers of it, if it is to be tried again here
 * @param dueAt when that is
 */
public record QueueEntry(
    MessageRow row, Traits traits, List<Gateway> route, RetryState retry, Instant dueAt) {
  /** The order of the query that finds them. */
  static final Comparator<QueueEntry> OLDEST_FIRST =
      (a, b) -> {
        int order = Long.compare(a.traits.queuedAt(), b.traits.queuedAt());
        order = order != 0 ? order : a.traits.file().compareTo(b.traits.file());
        return order != 0 ? order : a.id().compareTo(b.id());
      };

  static final Comparator<QueueEntry> SOONEST_FIRST =
      Comparator.comparing(QueueEntry::dueAt).thenComparing(OLDEST_FIRST);

  /** A route with a gateway that this sender lacks is none, so that a worker plans it afresh. */
  static QueueEntry of(
      MessageRow row, List<String> names, Gateways gateways, RetryState retry, Instant dueAt) {
    List<Gateway> route = new ArrayList<>(2);
    names.forEach(name -> route.add(gateways.named(name)));
    MessageRow.Facts facts = row.facts();
    return new QueueEntry(
        row,
        new Traits(
            row.file().name().original(),
            row.file().queuedAt(),
            requireNonNullElse(facts.recipient(), row.id()),
            (int) facts.textHash(),
            facts.sender()),
        route.contains(null) ? List.of() : route,
        retry,
        dueAt);
  }

  String id() {
    return row.id();
  }

  String team() {
    return row.facts().team();
  }

  Priority priority() {
    return row.facts().priority();
  }

  /** Whether a run stays for it. */
  boolean isRetrying() {
    return retry.tries() > 0;
  }

  boolean hasExpired(Instant now) {
    Instant deadline = row.plan().deadline();
    return deadline != null && !now.isBefore(deadline);
  }

  /** Whether its gateways would take it at once, as far as their health is concerned. */
  boolean canGo() {
    return route.isEmpty()
        || (!route.get(0).isSuspended(traits.recipient())
            && route.stream().anyMatch(gateway -> gateway.isOpenTo(traits)));
  }
}
