package org.textspool.pacing;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Measures what a gateway let in just before it refused. */
final class Throughput {
  private static final long SECOND = 1_000_000_000;

  /** Below this many a second, one second is too short to measure. */
  private static final int LEAST_SAMPLE = 10;

  private final Deque<Permit> recent = new ArrayDeque<>();

  void add(Permit permit) {
    recent.addLast(permit);
    while (recent.size() > 2 * LEAST_SAMPLE && permit.issued - recent.getFirst().issued > SECOND) {
      recent.removeFirst();
    }
  }

  /**
   * To be asked before the next permit, when the refusals are in. Zero if nothing was let in.
   *
   * @param pace the rate that was being kept, if any
   */
  double perSecond(@Nullable Double pace) {
    double span = pace == null ? SECOND : Math.max(SECOND, LEAST_SAMPLE * SECOND / pace);
    long end = recent.getLast().issued;
    long cost = 0;
    for (Permit permit : recent) {
      cost += !permit.refused && end - permit.issued < span ? permit.cost : 0;
    }
    double measured = cost * (double) SECOND / span;
    return pace == null ? measured : Math.min(pace, Math.max(measured, pace / 8));
  }
}
