package org.textspool.pacing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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

  void issued(Permit permit) {
    entries[slot(permit)] = new Entry(permit);
  }

  void left(Permit permit, long now) {
    Entry entry = find(permit);
    if (entry != null) {
      entry.state = State.SENT;
      entry.left = now;
    }
  }

  void answered(Permit permit, long now, boolean refused) {
    Entry entry = find(permit);
    if (entry != null) {
      entry.state = refused ? State.REFUSED : State.ENDED;
      entry.ended = now;
      Entry first = entries[0];
      if (permit.number() == 1 && !refused && first != null && first.state == State.ENDED) {
        // The first request was slow to leave the JVM, by as much as it took longer than the
        // second.
        first.left += Math.max(0, (first.ended - first.left) - (now - entry.left));
      }
    }
  }

  /** A request that failed most likely used up some of the gateway's rate all the same. */
  void released(Permit permit) {
    Entry entry = find(permit);
    if (entry != null && entry.state == State.SENT) {
      entry.state = State.ENDED;
      entry.ended = entry.left;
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
      if (entry != null && entry.state != State.UNSENT) {
        sent.add(entry);
      }
    }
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
        ends.add(entry.state == State.SENT ? Long.MAX_VALUE : entry.ended - now);
      }
    }
    return new Traffic(requests);
  }

  private @Nullable Entry find(Permit permit) {
    Entry entry = entries[slot(permit)];
    return entry != null && entry.permit.number() == permit.number() ? entry : null;
  }

  private static int slot(Permit permit) {
    return (int) (permit.number() % CAPACITY);
  }
}
