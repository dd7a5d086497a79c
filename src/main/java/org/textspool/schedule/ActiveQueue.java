package org.textspool.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.policy.KnownLimits;

/**
 * The part of the queue that is in memory, with the directory behind it: what is dropped here is
 * found there again. Each entry is in one place: delayed, ready, blocked behind another, or leased.
 */
final class ActiveQueue {
  private static final int MOST_DELAYED = 100_000;
  static final int MOST_WITH_CONTENT = 20_000;

  private final Map<FileName, QueueEntry> entries = new HashMap<>();
  private final NavigableSet<QueueEntry> delayed = new TreeSet<>(QueueEntry.SOONEST_FIRST);
  private final NavigableSet<QueueEntry> retrying = new TreeSet<>(QueueEntry.SOONEST_FIRST);
  private final Map<GatewayQueue.Key, GatewayQueue> ready = new LinkedHashMap<>();
  private final Set<FileName> blocked = new HashSet<>();
  private final Set<FileName> leased = new HashSet<>();
  private final RecipientOrder order;
  private final StormLines lines;
  private final boolean ordered;
  private int shards = 1;
  private long moves;

  ActiveQueue(boolean ordered, KnownLimits known) {
    // Under ordered, a recipient's messages stand behind one another already.
    this.lines = new StormLines(traits -> ordered ? null : known.lineOf(traits));
    this.ordered = ordered;
    this.order = new RecipientOrder(ordered);
  }

  void splitInto(int count) {
    shards = count;
    ready.values().forEach(queue -> queue.splitInto(count));
  }

  @Nullable QueueEntry find(FileName name) {
    return entries.get(name);
  }

  boolean isLeased(FileName name) {
    return leased.contains(name);
  }

  /** Replaces any entry of that name, which must not be leased. */
  void put(QueueEntry offered, Instant now) {
    boolean due = !offered.dueAt().isAfter(now);
    QueueEntry entry =
        due && entries.size() < MOST_WITH_CONTENT ? offered : offered.withoutContent();
    remove(entry.name());
    entries.put(entry.name(), entry);
    if (entry.profile() != null && !entry.profile().sendAt().isAfter(now)) {
      order.join(entry);
    }
    if (due) {
      makeReady(entry, false);
    } else {
      waitingPlaceOf(entry).add(entry);
    }
    if (lines.behindCount() > MOST_DELAYED && lines.isBehind(entry)) {
      remove(entry.name());
    }
    boundDelayed();
  }

  /** Gives an entry that is not leased another time. Those behind it stay there. */
  void postpone(QueueEntry later) {
    takeOut(requireNonNull(entries.put(later.name(), later)));
    waitingPlaceOf(later).add(later);
    boundDelayed();
  }

  boolean isReady(FileName name, Instant now) {
    QueueEntry entry = entries.get(name);
    return entry != null && !entry.dueAt().isAfter(now) && !lines.isBehind(entry);
  }

  /** The messages that are settled and not with a worker. */
  List<QueueEntry> waiting() {
    return entries.values().stream()
        .filter(
            entry ->
                entry.profile() != null
                    && entry.stage() != QueueEntry.Stage.UNSETTLED
                    && !leased.contains(entry.name()))
        .toList();
  }

  void remove(FileName name) {
    QueueEntry entry = entries.remove(name);
    if (entry == null) {
      return;
    }
    if (leased.remove(name)) {
      order.setBusy(entry, false);
    } else {
      takeOut(entry);
    }
    order.leave(entry);
    QueueEntry behind = lines.leave(entry);
    if (behind != null) {
      makeReady(behind, false);
    }
    FileName next = order.nextTo(entry);
    if (blocked.remove(next)) {
      makeReady(requireNonNull(entries.get(next)), false);
    }
  }

  void lease(QueueEntry entry) {
    takeOut(entry);
    leased.add(entry.name());
    order.setBusy(entry, true);
  }

  /** Makes ready what has become due. */
  void wake(Instant now) {
    wake(delayed, now);
    wake(retrying, now);
  }

  /** Answers false, and sets it aside, if an earlier message to its recipient must go first. */
  boolean keepsOrder(QueueEntry entry) {
    if (order.allows(entry)) {
      return true;
    }
    takeOut(entry);
    blocked.add(entry.name());
    return false;
  }

  void setSuspended(QueueEntry entry, boolean suspended) {
    takeOut(entry);
    makeReady(entry, suspended);
  }

  List<GatewayQueue> readyQueues() {
    return new ArrayList<>(ready.values());
  }

  /** Whether a message that is due, or about to be, or with a worker passes the test. */
  boolean anyInPlay(Predicate<QueueEntry> test) {
    return ready.values().stream().anyMatch(queue -> queue.anyMatch(test))
        || retrying.stream().anyMatch(test)
        || leased.stream().map(entries::get).anyMatch(test);
  }

  boolean anyRetrying(Predicate<QueueEntry> test) {
    return retrying.stream().anyMatch(test);
  }

  /** Counts the times that an entry was put into a ready queue. */
  long moves() {
    return moves;
  }

  int leasedCount() {
    return leased.size();
  }

  List<QueueEntry> delayed() {
    return Stream.concat(delayed.stream(), lines.behind()).toList();
  }

  /** Those that wait for a time, or behind one that does. */
  long laterCount() {
    return blocked.size()
        + lines.behindCount()
        + delayed.stream().filter(entry -> entry.stage() != QueueEntry.Stage.UNSETTLED).count();
  }

  long deferredCount() {
    return retrying.size()
        + delayed.stream().filter(entry -> entry.stage() == QueueEntry.Stage.DEFERRED).count();
  }

  Instant nextDue() {
    Instant soonest = delayed.isEmpty() ? Instant.MAX : delayed.first().dueAt();
    return retrying.isEmpty() || soonest.isBefore(retrying.first().dueAt())
        ? soonest
        : retrying.first().dueAt();
  }

  private void wake(NavigableSet<QueueEntry> waiting, Instant now) {
    while (!waiting.isEmpty() && !waiting.first().dueAt().isAfter(now)) {
      QueueEntry due = requireNonNull(waiting.pollFirst());
      order.join(due);
      makeReady(due, false);
    }
  }

  private void boundDelayed() {
    if (delayed.size() > MOST_DELAYED && !ordered) {
      remove(delayed.last().name());
    }
  }

  private void makeReady(QueueEntry entry, boolean suspended) {
    if (!lines.join(entry)) {
      return;
    }
    moves++;
    ready
        .computeIfAbsent(
            new GatewayQueue.Key(entry.route(), suspended), key -> new GatewayQueue(key, shards))
        .add(entry);
  }

  private void takeOut(QueueEntry entry) {
    for (GatewayQueue queue : ready.values()) {
      if (queue.remove(entry)) {
        return;
      }
    }
    blocked.remove(entry.name());
    waitingPlaceOf(entry).remove(entry);
  }

  private NavigableSet<QueueEntry> waitingPlaceOf(QueueEntry entry) {
    return entry.stage() == QueueEntry.Stage.RETRYING ? retrying : delayed;
  }
}
