package org.textspool.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.policy.SendingRules;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;

/**
 * Chooses a message at the moment when a gateway will take it, so that none is tied to a waiting
 * worker and an urgent one can always overtake. Never waits itself.
 */
final class NextMessage {
  private static final Choice NOTHING = new Choice(null, Long.MAX_VALUE);
  private static final Comparator<Head> URGENT_FIRST =
      Comparator.<Head, Priority>comparing(head -> head.entry().priority())
          .thenComparing(head -> head.queue().key().suspended());

  private final Window window;
  private final Gateways gateways;
  private final SendingRules rules;
  private final @Nullable Duration giveUpAfter;
  private final Shares shares;
  private int firstQueue;
  private @Nullable String suspendedOnItsWay;

  /**
   * An assignment, or else how long to wait for one.
   *
   * @param nanos {@link Long#MAX_VALUE} if only a reply or an arrival can help
   */
  record Choice(@Nullable Assignment assignment, long nanos) {}

  private record Head(GatewayQueue queue, QueueEntry entry) {}

  NextMessage(
      Window window, Gateways gateways, SendingRules rules, @Nullable Duration giveUpAfter) {
    this.gateways = gateways;

    this.window = window;
    this.rules = rules;
    this.shares = new Shares(rules.limits());
    this.giveUpAfter = giveUpAfter;
  }

  /** A worker beyond that number serves only urgent messages, and only while a gateway hangs. */
  Choice choose(int shard, int workers, Instant now) {
    boolean spare = window.assignedCount() >= workers;
    if (spare && gateways.all().stream().noneMatch(Gateway::isHanging)) {
      return NOTHING;
    }
    long wait = Long.MAX_VALUE;
    List<Head> heads = heads(shard, now);
    boolean contested = heads.size() > 1 && putInTurn(heads);
    for (Head head : heads) {
      Choice choice = tryHead(head, spare, now);
      if (choice.assignment() != null) {
        if (contested) {
          shares.charge(head.entry());
        }
        window.assign(choice.assignment().entry());
        suspendedOnItsWay =
            head.queue().key().suspended() ? choice.assignment().entry().id() : suspendedOnItsWay;
        firstQueue++;
        return choice;
      }
      wait = Math.min(wait, choice.nanos());
    }
    Instant due = window.nextDue();
    return new Choice(
        null,
        due.isAfter(now.plusSeconds(3600))
            ? wait
            : Math.min(wait, Duration.between(now, due).toNanos()));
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
    return window.anyRetrying(entry -> !isHopeless(entry));
  }

  @Nullable Instant oldestDue(Instant now) {
    return heads(0, now).stream()
        .map(Head::entry)
        .map(
            entry ->
                Collections.max(
                    List.of(
                        entry.row().file().queued(),
                        requireNonNullElse(entry.row().facts().sendAt(), Instant.MIN))))
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private Choice tryHead(Head head, boolean spare, Instant now) {
    QueueEntry entry = head.entry();
    if (entry.route().isEmpty() || entry.hasExpired(now)) {
      return spare ? NOTHING : new Choice(new Assignment(entry, null, null), 0);
    }
    Choice urgent =
        entry.priority() == Priority.HIGH && (spare || entry.route().size() > 1)
            ? UrgentRoute.choose(entry)
            : null;
    if (urgent != null) {
      return urgent;
    }
    return spare ? NOTHING : tryGateways(head);
  }

  /** Its own gateway, which keeps getting probes, and then each fallback for one that is down. */
  private Choice tryGateways(Head head) {
    long wait = Long.MAX_VALUE;
    if (head.queue().key().suspended()
        && suspendedOnItsWay != null
        && window.isAssigned(suspendedOnItsWay)) {
      return new Choice(null, wait);
    }

    for (Gateway gateway : head.entry().route()) {
      long nanos = gateway.waitForAll();
      QueueEntry entry = nanos > 0 ? head.entry() : probeOr(head, gateway);
      if (!isDivertedTo(gateway, entry)
          || (entry.priority() == Priority.HIGH && entry.route().size() > 1)) {
        entry = head.entry();
      }
      if (nanos == 0 && !isHopeless(entry)) {
        Gateway.Admitted answer = gateway.admit(entry.traits(), entry.row().plan().segments());
        if (answer.ticket() != null) {
          return new Choice(new Assignment(entry, gateway, answer.ticket()), 0);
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

  private static QueueEntry probeOr(Head head, Gateway gateway) {
    return gateway
        .comparison()
        .map(comparison -> head.queue().probeFor(gateway, comparison))
        .orElse(head.entry());
  }

  /** Whether some gateway or recipient keeps failing. */
  boolean isTroubled() {
    return gateways.all().stream().anyMatch(gateway -> gateway.comparison().isPresent())
        || window.readyQueues().stream()
            .anyMatch(queue -> queue.key().suspended() && queue.size() > 0);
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
    window.wake(now);
    List<Head> heads = new ArrayList<>(2);
    // Looking at one queue's head can move it to another, so all are sorted out first.
    window.readyQueues().forEach(queue -> sortOut(queue, shard));
    Priority lowest = rules.lowestOpen(now);
    for (GatewayQueue queue : window.readyQueues()) {
      QueueEntry head = queue.head(shard);
      if (head != null
          && (head.route().isEmpty()
              || (lowest != null && head.priority().compareTo(lowest) <= 0))) {
        heads.add(new Head(queue, head));
      }
    }
    if (heads.size() > 1) {
      Collections.rotate(heads, -Math.floorMod(firstQueue, heads.size()));
      heads.sort(URGENT_FIRST);
    }
    return heads;
  }

  /**
   * Puts the teams that wait for one gateway in the order of their turns. Answers false if there is
   * only one team.
   */
  private boolean putInTurn(List<Head> heads) {
    String team = heads.get(0).entry().team();
    if (heads.stream().allMatch(head -> head.entry().team().equals(team))) {
      return false;
    }
    Map<Shares.Contest, Integer> places = new HashMap<>();
    heads.forEach(head -> places.putIfAbsent(Shares.Contest.of(head.entry()), places.size()));
    heads.sort(
        URGENT_FIRST
            .thenComparing(head -> requireNonNull(places.get(Shares.Contest.of(head.entry()))))
            .thenComparingDouble(head -> shares.turnOf(head.entry())));
    return true;
  }

  /** Moves on the first entries whose recipients have been suspended, or are no longer. */
  private void sortOut(GatewayQueue queue, int shard) {
    for (QueueEntry head = queue.head(shard);
        head != null && !head.route().isEmpty();
        head = queue.head(shard)) {
      boolean suspended = head.route().get(0).isSuspended(head.traits().recipient());
      if (suspended == queue.key().suspended()) {
        return;
      }
      window.setSuspended(head, suspended);
    }
  }
}
