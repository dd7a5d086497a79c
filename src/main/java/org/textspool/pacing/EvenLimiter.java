package org.textspool.pacing;

import java.util.ArrayDeque;
import java.util.Deque;

/** A rate within one process, evenly spaced. */
public final class EvenLimiter implements Limiter {
  private record Spent(long time, int cost) {}

  private final Rate rate;
  private final long gap;
  private final long guardedWindow;
  private final Spacing spacing = new Spacing();

  /** Even gaps alone would let a long message at a window's edge take it over the count. */
  private final Deque<Spent> inWindow = new ArrayDeque<>();

  private long costInWindow;

  public EvenLimiter(Rate rate) {
    this.rate = rate;
    this.gap = rate.timeFor(1).toNanos();
    this.guardedWindow = rate.per().plus(rate.window()).toNanos() / 2;
  }

  @Override
  public long tryTake(long now, int cost) {
    while (!inWindow.isEmpty() && now - inWindow.getFirst().time() >= guardedWindow) {
      costInWindow -= inWindow.removeFirst().cost();
    }
    long wait = spacing.waitAt(now);
    if (!inWindow.isEmpty() && costInWindow + cost > rate.count()) {
      wait = Math.max(wait, inWindow.getFirst().time() + guardedWindow - now);
    }
    if (wait == 0) {
      spacing.advance(now, gap * cost);
      inWindow.addLast(new Spent(now, cost));
      costInWindow += cost;
    }
    return wait;
  }

  @Override
  public long quietFor(long now) {
    return spacing.waitAt(now);
  }
}
