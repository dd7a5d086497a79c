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
  private static final long REORDERING = 500_000;

  /** Refusals within these seconds of each other tell of one moment at the limit. */
  private static final double ONE_MOMENT = 0.02;

  private enum State {
    UNSENT,
    SENT,
    ENDED,
    REFUSED,
    REFUSED_WITH_PAUSE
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

    boolean isRefused() {
      return state == State.REFUSED || state == State.REFUSED_WITH_PAUSE;
    }

    /** A refused request goes after its neighbours, since they evidently got there first. */
    long arrived() {
      return isRefused() ? left + REORDERING : left;
    }
  }

  private final @Nullable Entry[] entries = new Entry[CAPACITY];

  private boolean overwritten;
  private @Nullable Long firstReply;

  /** Until then, a request counts as leaving with its permit. */
  private boolean toldOfDepartures;

  void issued(Permit permit) {
    overwritten |= permit.number() >= CAPACITY;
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

  void taken(Permit permit, long now) {
    answered(permit, now, State.ENDED);
  }

  void refused(Permit permit, long now, boolean withPause) {
    answered(permit, now, withPause ? State.REFUSED_WITH_PAUSE : State.REFUSED);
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

  /**
   * Requests that still await their replies count as taken, because refusals come back first.
   *
   * @param withPause the limit in question sends Retry-After, so other refusals are left out
   */
  Traffic traffic(long now, boolean withPause) {
    List<Entry> sent = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry != null
          && (entry.state != State.UNSENT || !toldOfDepartures)
          && (entry.state != State.REFUSED || !withPause)) {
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
      double time = (entry.arrived() - now) / 1e9;
      if (!entry.isRefused()) {
        requests.add(new Traffic.Request(time, entry.permit.cost(), ends.size() + 1, 0));
        ends.add(entry.state == State.ENDED ? entry.ended - now : Long.MAX_VALUE);
      } else if (!joinsRefusal(requests, time)) {
        requests.add(new Traffic.Request(time, entry.permit.cost(), ends.size() + 1, 1));
      }
    }
    return new Traffic(requests, overwritten);
  }

  /** Our count of the load is off by the same for all refusals of one moment, so they are one. */
  private static boolean joinsRefusal(List<Traffic.Request> requests, double time) {
    for (int i = requests.size() - 1; i >= 0 && requests.size() - i < Traffic.NEIGHBOURS; i--) {
      if (requests.get(i).refused() && time - requests.get(i).time() < ONE_MOMENT) {
        requests.set(i, requests.get(i).plusRefusal());
        return true;
      }
    }
    return false;
  }

  private void answered(Permit permit, long now, State outcome) {
    Entry entry = find(permit);
    if (entry != null) {
      entry.state = outcome;
      entry.ended = now;
      firstReply = Objects.requireNonNullElse(firstReply, now);
    }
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
