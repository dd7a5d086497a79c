package org.textspool.pacing;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * An unusually late reply may mean that its request was held up on the way, by a stalled process or
 * network. It then stays longer in the gateway's window than in ours, so nothing leaves just then.
 */
final class LateArrivals {
  /** A reply that is later still was most likely slow at the gateway. */
  private static final long LONGEST_HOLD = 100_000_000;

  private static final long SLACK = 5_000_000;
  private static final double SMOOTHING = 1 / 16.0;

  private record Hold(long from, long until) {}

  private final long window;
  private final Deque<Hold> holds = new ArrayDeque<>();
  private double usual;
  private double deviation;

  LateArrivals(long window) {
    this.window = window;
  }

  void answered(long left, long now) {
    long roundTrip = now - left;
    double late = usual == 0 ? 0 : roundTrip - usual;
    if (late > 3 * deviation + SLACK && late < LONGEST_HOLD) {
      long from = left + window;
      holds.addLast(new Hold(from, from + (long) late + SLACK));
    }
    usual = usual == 0 ? (double) roundTrip : usual + SMOOTHING * late;
    deviation += SMOOTHING * (Math.min(Math.abs(late), 2 * deviation + SLACK / 5.0) - deviation);
  }

  long waitAt(long now) {
    while (!holds.isEmpty() && now - holds.getFirst().until() >= 0) {
      holds.removeFirst();
    }
    return holds.isEmpty() || now - holds.getFirst().from() < 0
        ? 0
        : holds.getFirst().until() - now;
  }
}
