package org.textspool.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Priority;
import org.textspool.policy.SendingRules;
import org.textspool.routing.Comparison;
import org.textspool.routing.Gateway;

/**
 * Chooses a message at the moment when a gateway will take it, so that none is tied to a waiting
 * worker and an urgent one can always overtake. Never waits itself.
 */
final class NextMessage {
  private final ActiveQueue active;
  private final SendingRules rules;
  private final LimitFilter limits;
  private final @Nullable Duration giveUpAfter;
  private int firstQueue;
  private @Nullable FileName suspendedOnItsWay;

  /**
   * A lease, or else how long to wait for one.
   *
   * @param nanos {@link Long#MAX_VALUE} if only a reply or an arrival can help
   */
  record Choice(@Nullable Lease lease, long nanos) {}

  private record Head(GatewayQueue queue, QueueEntry entry) {}

  NextMessage(
      ActiveQueue active, SendingRules rules, LimitFilter limits, @Nullable Duration giveUpAfter) {
    this.limits = limits;
    this.active = active;
    this.rules = rules;
    this.giveUpAfter = giveUpAfter;
  }

  Choice choose(int shard, Instant now) {
    long wait = Long.MAX_VALUE;
    for (Head head : heads(shard, now)) {
      Choice choice = tryGateways(shard, head, now);
      if (choice.lease() != null) {
        active.lease(choice.lease().entry());
        suspendedOnItsWay =
            head.queue().key().suspended() ? choice.lease().entry().name() : suspendedOnItsWay;
        firstQueue++;
        return choice;
      }
      wait = Math.min(wait, choice.nanos());
    }
    Instant due = active.nextDue();
    return new Choice(
        null,
        due.isAfter(now.plusSeconds(3600))
            ? wait
            : Math.min(wait, Duration.between(now, due).toNanos()));
  }

  /** Whether any message is due, whatever the state of its gateways. */
  boolean isAnyDue(Instant now) {
    return !heads(0, now).isEmpty();
  }

  /** Whether any is due or retrying for which there is still hope in this run. */
  boolean isAnyWorthWaitingFor(Instant now) {
    for (Head head : heads(0, now)) {
      if (head.entry().hasExpired(now)
          || !isHopeless(head.entry())
          || !isHopeless(probeOr(head, head.entry().route().get(0)))) {
        return true;
      }
    }
    return active.anyRetrying(entry -> !isHopeless(entry));
  }

  @Nullable Instant oldestDue(Instant now) {
    return heads(0, now).stream()
        .map(Head::entry)
        .map(
            entry ->
                entry.profile() == null
                        || entry.profile().sendAt().isBefore(entry.version().modified())
                    ? entry.version().modified()
                    : entry.profile().sendAt())
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Its own gateway, which keeps getting probes, and then each fallback for one that is down. */
  private Choice tryGateways(int shard, Head head, Instant now) {
    if (head.entry().route().isEmpty() || head.entry().hasExpired(now)) {
      return new Choice(new Lease(shard, head.entry(), null, null), 0);
    }
    long wait = Long.MAX_VALUE;
    if (head.queue().key().suspended()
        && suspendedOnItsWay != null
        && active.isLeased(suspendedOnItsWay)) {
      return new Choice(null, wait);
    }

    for (Gateway gateway : head.entry().route()) {
      long nanos = gateway.waitForAll();
      QueueEntry entry = nanos > 0 ? head.entry() : probeOr(head, gateway);
      if (!isDivertedTo(gateway, entry)) {
        entry = head.entry();
      }
      if (nanos == 0 && !isHopeless(entry)) {
        Gateway.Admitted answer =
            gateway.admit(entry.traits(), requireNonNull(entry.profile()).segments());
        if (answer.ticket() != null) {
          return new Choice(new Lease(shard, entry, gateway, answer.ticket()), 0);
        }
        nanos = answer.nanos();
      }
      wait = nanos > 0 ? Math.min(wait, nanos) : wait;
      if (!gateway.isDownFor(head.entry().traits())) {
        break;
      }
    }
    return new Choice(null, wait);
  }

  private static boolean isDivertedTo(Gateway fallback, QueueEntry entry) {
    for (Gateway earlier : entry.route().subList(0, entry.route().indexOf(fallback))) {
      if (!earlier.isDownFor(entry.traits())) {
        return false;
      }
    }
    return true;
  }

  private QueueEntry probeOr(Head head, Gateway gateway) {
    Comparison comparison = gateway.comparison().orElse(null);
    if (comparison == null) {
      return head.entry();
    }
    QueueEntry probe = head.queue().probeFor(gateway, comparison);
    while (!active.keepsOrder(probe)) {
      probe = head.queue().probeFor(gateway, comparison);
    }
    return probe;
  }

  boolean isHopeless(QueueEntry entry) {
    if (giveUpAfter == null || entry.route().isEmpty()) {
      return false;
    }
    for (Gateway gateway : entry.route()) {
      if (!gateway.isHopelessFor(entry.traits(), giveUpAfter)) {
        return false;
      }
    }
    return true;
  }

  /** The first of each queue: the most urgent first, the suspended last, otherwise in rotation. */
  private List<Head> heads(int shard, Instant now) {
    active.wake(now);
    List<Head> heads = new ArrayList<>(2);
    long moves;
    do {
      // Looking at one queue's head can move it to another, which may have been looked at already.
      moves = active.moves();
      heads.clear();
      for (GatewayQueue queue : active.readyQueues()) {
        QueueEntry head = headOf(queue, shard, now);
        if (head != null) {
          heads.add(new Head(queue, head));
        }
      }
    } while (moves != active.moves());
    if (heads.size() > 1) {
      Collections.rotate(heads, -Math.floorMod(firstQueue, heads.size()));
      heads.sort(
          Comparator.<Head, Priority>comparing(head -> head.entry().priority())
              .thenComparing(head -> head.queue().key().suspended()));
    }
    return heads;
  }

  private @Nullable QueueEntry headOf(GatewayQueue queue, int shard, Instant now) {
    for (QueueEntry head = queue.head(shard); head != null; head = queue.head(shard)) {
      if (head.profile() == null) {
        return head;
      }
      if (!active.keepsOrder(head) || !limits.passes(head, now)) {
        continue;
      }
      Instant opening = rules.nextOpening(now, head.priority());
      boolean suspended = head.route().get(0).isSuspended(head.traits().recipient());
      if (opening.isAfter(now) && !head.hasExpired(now)) {
        active.put(head.notBefore(opening), now);
      } else if (suspended != queue.key().suspended()) {
        active.setSuspended(head, suspended);
      } else {
        return head;
      }
    }
    return null;
  }
}
