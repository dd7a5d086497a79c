package org.textspool.pacing;

/** A rate within one process, evenly spaced. */
public final class EvenLimiter implements Limiter {
  private final long gap;
  private final Spacing spacing = new Spacing();

  /** Even gaps alone would let a long message at a window's edge take it over the count. */
  private final SlidingCount window;

  public EvenLimiter(Rate rate) {
    this.gap = rate.timeFor(1).toNanos();
    this.window = new SlidingCount(rate.count(), rate.per().plus(rate.window()).toNanos() / 2);
  }

  @Override
  public long tryTake(long now, int cost) {
    long wait = Math.max(spacing.waitAt(now), window.waitAt(now, cost));
    if (wait == 0) {
      spacing.advance(now, gap * cost);
      window.add(now, cost);
    }
    return wait;
  }

  @Override
  public long quietFor(long now) {
    return spacing.waitAt(now);
  }
}
