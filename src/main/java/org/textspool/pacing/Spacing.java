package org.textspool.pacing;

/** Even gaps between requests. Time that was not used is gone, so a pause earns no burst. */
final class Spacing {
  /** A thread wakes a little late. That would add up, so this much is made good. */
  private static final long CATCH_UP = 10_000_000;

  private boolean started;
  private long next;

  long waitAt(long now) {
    return started ? Math.max(0, next - now) : 0;
  }

  void advance(long now, long gap) {
    boolean justLate = started && now - next <= CATCH_UP;
    restart(justLate ? next : now, gap);
  }

  /** Makes the wait at least this long. */
  void extend(long now, long nanos) {
    if (nanos > waitAt(now)) {
      restart(now, nanos);
    }
  }

  void clear() {
    started = false;
  }

  void restart(long from, long gap) {
    next = from + gap;
    started = true;
  }
}
