package org.textspool.schedule;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.policy.Limits;
import org.textspool.routing.Gateway;

/**
 * Has teams take turns by weight, with start-time fair queueing. Each gateway and priority keeps a
 * clock of its own, so that what a team sends elsewhere costs it no turn here. A team saves up
 * nothing while it is idle, and a newcomer is next.
 */
final class Shares {
  private final Limits limits;
  private final Map<Contest, Ledger> ledgers = new HashMap<>();

  /** What teams compete for. The gateway is null for messages that need no request. */
  record Contest(@Nullable Gateway gateway, Priority priority) {
    static Contest of(QueueEntry entry) {
      return new Contest(entry.route().isEmpty() ? null : entry.route().get(0), entry.priority());
    }
  }

  private static final class Ledger {
    private final Map<String, Double> nextTurns = new HashMap<>();
    private double now;

    double turnOf(String team) {
      return Math.max(now, nextTurns.getOrDefault(team, now));
    }
  }

  Shares(Limits limits) {
    this.limits = limits;
  }

  /** Among the messages of one contest, the lowest goes first. */
  double turnOf(QueueEntry entry) {
    return ledgerOf(entry).turnOf(entry.team());
  }

  /** A message costs its team what it uses of the gateway's rate. */
  void charge(QueueEntry entry) {
    int cost =
        entry.route().isEmpty()
            ? 1
            : entry.route().get(0).plan().cost(entry.row().plan().segments());
    Ledger ledger = ledgerOf(entry);
    ledger.now = ledger.turnOf(entry.team());
    ledger.nextTurns.put(
        entry.team(), ledger.now + (double) cost / limits.ofTeam(entry.team()).share());
  }

  private Ledger ledgerOf(QueueEntry entry) {
    return ledgers.computeIfAbsent(Contest.of(entry), contest -> new Ledger());
  }
}
