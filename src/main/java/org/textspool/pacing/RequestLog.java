package org.textspool.pacing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The latest requests, and what became of each. */
final class RequestLog {
  private static final int CAPACITY = 4096;

  /** Requests that leave this close together may arrive in either order. */
  private static final long REORDERING = 2_000_000;

  private enum State {
    UNSENT,
    SENT,
    ENDED,
    REFUSED
  }

  private static final class Entry {
    private final Permit permit;
    private State state = State.UNSENT;
    private long left;
    private long ended;

    Entry(Permit permit) {
      this.permit = permit;
      this.left = permit.issued();
    }

    /** A refused request goes after its neighbours, since they evidently got there first. */
    long arrived() {
      return state == State.REFUSED ? left + REORDERING : left;
    }
  }

  private final @Nullable Entry[] entries = new Entry[CAPACITY];

  private @Nullable Long firstReply;

  /** Until then, a request counts as leaving with its permit. */
  private boolean toldOfDepartures;

  void issued(Permit permit) {
    entries[slot(permit)] = new Entry(permit);
  }

  void left(Permit permit, long now) {
    Entry entry = find(permit);
    if (entry != null) {
      entry.state = State.SENT;
      entry.left = now;
      toldOfDepartures = true;
    }
  }

  long leftAt(Permit permit) {
    Entry entry = find(permit);
    return entry == null ? permit.issued() : entry.left;
  }

  void answered(Permit permit, long now, boolean refused) {
    Entry entry = find(permit);
    if (entry != null) {
      entry.state = refused ? State.REFUSED : State.ENDED;
      entry.ended = now;
      firstReply = Objects.requireNonNullElse(firstReply, now);
    }
  }

  /** A request that failed most likely used up some of the gateway's rate all the same. */
  void released(Permit permit) {
    Entry entry = find(permit);
    if (entry != null && entry.state == State.SENT) {
      entry.state = State.ENDED;
      entry.ended = entry.left;
    } else if (entry != null) {
      entries[slot(permit)] = null;
    }
  }

  /** For when the limit has changed. What was taken still counts against the new one. */
  void forgetRefusalsBefore(long time) {
    for (int i = 0; i < CAPACITY; i++) {
      Entry entry = entries[i];
      if (entry != null && entry.state == State.REFUSED && entry.left - time < 0) {
        entries[i] = null;
      }
    }
  }

  /** Requests that still await their replies count as taken, because refusals come back first. */
  Traffic traffic(long now) {
    List<Entry> sent = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry != null && (entry.state != State.UNSENT || !toldOfDepartures)) {
        sent.add(entry);
      }
    }
    correctColdStart(sent);
    sent.sort(Comparator.comparingLong(entry -> entry.arrived() - now));
    List<Traffic.Request> requests = new ArrayList<>(sent.size());
    PriorityQueue<Long> ends = new PriorityQueue<>();
    for (Entry entry : sent) {
      while (!ends.isEmpty() && ends.element() <= entry.left - now) {
        ends.remove();
      }
      boolean refused = entry.state == State.REFUSED;
      double time = (entry.arrived() - now) / 1e9;
      requests.add(new Traffic.Request(time, entry.permit.cost(), ends.size() + 1, refused));
      if (!refused) {
        ends.add(entry.state == State.ENDED ? entry.ended - now : Long.MAX_VALUE);
      }
    }
    return new Traffic(requests);
  }

  /** Requests are slow to leave a new JVM, by as much as they take longer than later ones. */
  private void correctColdStart(List<Entry> sent) {
    List<Entry> ended = sent.stream().filter(entry -> entry.state == State.ENDED).toList();
    long[] roundTrips =
        ended.stream().mapToLong(entry -> entry.ended - entry.left).sorted().toArray();
    for (Entry entry : ended) {
      if (firstReply != null && entry.left - firstReply < 0) {
        entry.left += Math.max(0, entry.ended - entry.left - roundTrips[roundTrips.length / 3]);
      }
    }
  }

  private @Nullable Entry find(Permit permit) {
    Entry entry = entries[slot(permit)];
    return entry != null && entry.permit.number() == permit.number() ? entry : null;
  }

  private static int slot(Permit permit) {
    return (int) (permit.number() % CAPACITY);
  }
}
