package org.textspool.delivery;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Candidate.Place;
import org.textspool.message.FileName;

/**
 * The index of the queue that all partitions share: a bounded active set, with the directory behind
 * it. What it drops is found there again. The dispatcher's lock guards all but {@link #find}.
 */
final class Backlog {
  static final int MOST_PARKED = 100_000;

  private final Map<FileName, Candidate> known = new ConcurrentHashMap<>();
  private final Map<FileName, Candidate> arrivedUnderTakenName = new HashMap<>();
  private final List<Lane> lanes = new ArrayList<>();
  private final NavigableSet<Candidate> parked = new TreeSet<>(Candidate.SOONEST_FIRST);
  private final NavigableSet<Candidate> setAside = new TreeSet<>(Candidate.SOONEST_FIRST);
  private final RecipientOrder order;
  private final boolean ordered;
  private int ready;
  private long pass;

  Backlog(boolean ordered) {
    this.ordered = ordered;
    this.order = new RecipientOrder(ordered);
  }

  @Nullable Candidate find(FileName name) {
    return known.get(name);
  }

  /** Adds a file, unless this very version of it is known. */
  void offer(Candidate candidate, Instant now) {
    Candidate old = known.get(candidate.name);
    if (old != null && old.version.equals(candidate.version)) {
      return;
    }
    if (old != null && old.place == Place.TAKEN) {
      arrivedUnderTakenName.put(candidate.name, candidate);
      return;
    }
    if (old != null) {
      drop(old);
    }
    known.put(candidate.name, candidate);
    order.join(candidate);
    place(candidate, candidate.dueAt.isAfter(now) ? Place.PARKED : Place.READY);
    if (parked.size() > MOST_PARKED && !ordered) {
      drop(parked.last());
    }
  }

  /** Makes ready what has become due. */
  void wake(Instant now) {
    wake(parked, now);
    wake(setAside, now);
  }

  List<Lane> lanes() {
    return lanes;
  }

  @Nullable Candidate head(Lane lane, boolean preferFresh) {
    Candidate head = lane.head(preferFresh);
    while (head != null && !order.allows(head)) {
      unplace(head);
      place(head, Place.BLOCKED);
      head = lane.head(preferFresh);
    }
    return head;
  }

  void take(Candidate candidate) {
    unplace(candidate);
    place(candidate, Place.TAKEN);
    order.startServing(candidate);
  }

  /**
   * Ends a {@link #take}.
   *
   * @param next where the message waits now, or null if it has left or must be looked at again
   */
  void giveBack(Candidate candidate, @Nullable FileName alias, @Nullable Place next, Instant now) {
    FileName takenName = candidate.name;
    order.stopServing(candidate);
    if (next == null) {
      drop(candidate);
    } else {
      if (alias != null && !alias.equals(takenName)) {
        rename(candidate, alias);
      }
      place(candidate, next);
      unblockAfter(candidate);
    }
    Candidate arrived = arrivedUnderTakenName.remove(takenName);
    if (arrived != null) {
      offer(arrived, now);
    }
  }

  void park(Candidate candidate, Instant until) {
    unplace(candidate);
    candidate.notBefore(until);
    place(candidate, Place.PARKED);
  }

  void drop(Candidate candidate) {
    unplace(candidate);
    known.remove(candidate.name, candidate);
    order.leave(candidate);
    unblockAfter(candidate);
  }

  long beginPass() {
    return ++pass;
  }

  /** Drops the parked files that a whole look through the directory did not find. */
  void endPass() {
    parked.stream().filter(candidate -> candidate.seenInPass < pass).toList().forEach(this::drop);
  }

  int readyCount() {
    return ready;
  }

  int setAsideCount() {
    return setAside.size();
  }

  /** Those that wait for a time, or behind one that does. */
  int laterCount() {
    return known.size() - ready - setAside.size();
  }

  long deferredCount() {
    return parked.stream().filter(candidate -> candidate.tried).count() + setAside.size();
  }

  Instant nextDue() {
    Instant soonest = parked.isEmpty() ? Instant.MAX : parked.first().dueAt;
    return setAside.isEmpty() || soonest.isBefore(setAside.first().dueAt)
        ? soonest
        : setAside.first().dueAt;
  }

  private void rename(Candidate candidate, FileName alias) {
    Candidate twin = known.get(alias);
    if (twin != null) {
      // The scanner saw the new name first.
      drop(twin);
    }
    known.remove(candidate.name);
    order.leave(candidate);
    candidate.name = alias;
    known.put(alias, candidate);
    order.join(candidate);
  }

  private void wake(NavigableSet<Candidate> sleepers, Instant now) {
    while (!sleepers.isEmpty() && !sleepers.first().dueAt.isAfter(now)) {
      Candidate due = sleepers.first();
      unplace(due);
      due.scheduled = false;
      order.join(due);
      place(due, Place.READY);
    }
  }

  private void unblockAfter(Candidate candidate) {
    Candidate next = order.nextFor(candidate);
    if (next != null && next.place == Place.BLOCKED) {
      place(next, Place.READY);
    }
  }

  private void place(Candidate candidate, Place place) {
    candidate.place = place;
    candidate.seenInPass = pass;
    if (place != Place.TAKEN && (place != Place.READY || ready > Candidate.MOST_REMEMBERED)) {
      candidate.forgetContent();
    }
    switch (place) {
      case READY -> {
        laneOf(candidate).add(candidate);
        ready++;
      }
      case PARKED -> parked.add(candidate);
      case SET_ASIDE -> setAside.add(candidate);
      case BLOCKED, TAKEN -> {}
    }
  }

  private void unplace(Candidate candidate) {
    switch (candidate.place) {
      case READY -> {
        laneOf(candidate).remove(candidate);
        ready--;
      }
      case PARKED -> parked.remove(candidate);
      case SET_ASIDE -> setAside.remove(candidate);
      case BLOCKED, TAKEN -> {}
    }
  }

  private Lane laneOf(Candidate candidate) {
    for (Lane lane : lanes) {
      if (Objects.equals(lane.route, candidate.route) && lane.pinned == candidate.pinned) {
        return lane;
      }
    }
    Lane lane = new Lane(candidate.route, candidate.pinned);
    lanes.add(lane);
    return lane;
  }
}
