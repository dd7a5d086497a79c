package org.textspool.pacing;

import java.util.ArrayDeque;
import java.util.Deque;

/** Keeps the cost within any stretch of time of one length to a count. */
final class SlidingCount {
  private record Spent(long time, int cost) {}

  private final int count;
  private final long length;
  private final Deque<Spent> inWindow = new ArrayDeque<>();
  private long costInWindow;

  SlidingCount(int count, long length) {
    this.count = count;
    this.length = length;
  }

  /** Zero if the cost fits now, and otherwise the time after which to ask again. */
  long waitAt(long now, int cost) {
    while (!inWindow.isEmpty() && now - inWindow.getFirst().time() >= length) {
      costInWindow -= inWindow.removeFirst().cost();
    }
    boolean fits = inWindow.isEmpty() || costInWindow + cost <= count;
    return fits ? 0 : inWindow.getFirst().time() + length - now;
  }

  void add(long now, int cost) {
    inWindow.addLast(new Spent(now, cost));
    costInWindow += cost;
  }
}
