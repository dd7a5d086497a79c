package org.textspool.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The first of the waiting messages, in memory so that choosing one touches no database. Each entry
 * is ready, or waits a moment for a retry, or is with a worker. An entry may be out of date: the
 * attempt's transaction finds that out.
 */
final class Window {
  private final Map<String, QueueEntry> entries = new HashMap<>();
  private final NavigableSet<QueueEntry> retrying = new TreeSet<>(QueueEntry.SOONEST_FIRST);
  private final Map<GatewayQueue.Key, GatewayQueue> ready = new LinkedHashMap<>();
  private final Set<String> assigned = new HashSet<>();

  /** Of these, what the query that is under way says is older than what is known here. */
  private final Set<String> released = new HashSet<>();

  private final Map<String, Integer> givenByTeam = new HashMap<>();
  private int shards = 1;
  private int lastsFor;
  private Runnable onLow = () -> {};

  void splitInto(int count) {
    shards = count;
    ready.values().forEach(queue -> queue.splitInto(count));
  }

  /** To be called before the query. Returns what is here, by id. */
  Map<String, QueueEntry> beginRefill() {
    released.clear();
    return new HashMap<>(entries);
  }

  /** Keeps what was found, and what this run is at work on. */
  void refill(Map<String, QueueEntry> found) {
    for (QueueEntry entry : List.copyOf(entries.values())) {
      QueueEntry now = found.get(entry.id());
      boolean outdated =
          now == null ? !entry.isRetrying() : now.row().revision() > entry.row().revision();
      if (outdated && !assigned.contains(entry.id())) {
        takeOut(entry);
        entries.remove(entry.id());
      }
    }
    found.forEach(
        (id, entry) -> {
          if (!released.contains(id) && entries.putIfAbsent(id, entry) == null) {
            makeReady(entry, false);
          }
        });
    ready.values().removeIf(queue -> queue.size() == 0 && !queue.key().team().isEmpty());
  }

  /** Takes out what is paused now, and gives the rest the routes that are open to them. */
  void reroute(OpenRoutes routes) {
    for (QueueEntry entry : List.copyOf(entries.values())) {
      if (!assigned.contains(entry.id())) {
        takeOut(entry);
        entries.remove(entry.id());
        addForLater(routes.entryFor(entry.row(), entry.retry(), entry.dueAt()));
      }
    }
  }

  void askForMoreAfter(int ofOneTeam, Runnable ask) {
    givenByTeam.clear();
    lastsFor = ofOneTeam;
    onLow = ask;
  }

  void assign(QueueEntry entry) {
    takeOut(entry);
    assigned.add(entry.id());
    if (givenByTeam.merge(entry.team(), 1, Integer::sum) == lastsFor) {
      onLow.run();
    }
  }

  void release(QueueEntry entry, @Nullable QueueEntry again) {
    assigned.remove(entry.id());
    entries.remove(entry.id());
    released.add(entry.id());
    addForLater(again);
  }

  boolean isAssigned(String id) {
    return assigned.contains(id);
  }

  int assignedCount() {
    return assigned.size();
  }

  /** Makes ready the retries that have become due. */
  void wake(Instant now) {
    while (!retrying.isEmpty() && !retrying.first().dueAt().isAfter(now)) {
      makeReady(requireNonNull(retrying.pollFirst()), false);
    }
  }

  void setSuspended(QueueEntry entry, boolean suspended) {
    takeOut(entry);
    makeReady(entry, suspended);
  }

  List<GatewayQueue> readyQueues() {
    return new ArrayList<>(ready.values());
  }

  Collection<QueueEntry> all() {
    return entries.values();
  }

  boolean anyRetrying(Predicate<QueueEntry> test) {
    return retrying.stream().anyMatch(test);
  }

  Instant nextDue() {
    return retrying.isEmpty() ? Instant.MAX : retrying.first().dueAt();
  }

  private void addForLater(@Nullable QueueEntry entry) {
    if (entry != null) {
      entries.put(entry.id(), entry);
      retrying.add(entry);
    }
  }

  private void makeReady(QueueEntry entry, boolean suspended) {
    ready
        .computeIfAbsent(
            new GatewayQueue.Key(entry.route(), entry.team(), suspended),
            key -> new GatewayQueue(key, shards))
        .add(entry);
  }

  private void takeOut(QueueEntry entry) {
    for (GatewayQueue queue : ready.values()) {
      if (queue.remove(entry)) {
        return;
      }
    }
    retrying.remove(entry);
  }
}
