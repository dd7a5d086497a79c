package org.textspool.group;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/**
 * A rate for a whole group. A node books the next free moment, by the database's clock, and waits
 * for it. It books one at a time, so nodes take turns; a moment that it misses is lost.
 */
public final class SharedLimiter implements Limiter {
  private static final long LATEST_USE = 15_000_000;
  private static final long WHILE_BOOKING = 500_000;
  private static final long WHILE_AWAY = 500_000_000;

  private final Budget budget;
  private final Duration gap;
  private @Nullable CompletableFuture<Long> pending;
  private int booked;
  private long moment;

  /** Answers in the background, since the caller holds the lock that all workers need. */
  public interface Budget {
    /** When the booked time starts, by {@link System#nanoTime}. */
    CompletableFuture<Long> book(Duration length) throws IOException;
  }

  public SharedLimiter(Budget budget, Rate rate) {
    this.budget = budget;
    this.gap = rate.gapInGroup();
  }

  @Override
  public long tryTake(long now, int cost) {
    if (pending == null && now - moment > Math.max(LATEST_USE, gap.toNanos() / 100)) {
      booked = 0;
    }
    if (pending == null && booked < cost) {
      int missing = cost - booked;
      booked = cost;
      pending = book(now, missing);
    }
    if (pending != null) {
      if (!pending.isDone()) {
        return WHILE_BOOKING;
      }
      CompletableFuture<Long> done = pending;
      pending = null;
      if (done.isCompletedExceptionally()) {
        booked = 0;
        return WHILE_AWAY;
      }
      moment = done.join();
      return tryTake(now, cost);
    }
    if (moment - now > 0) {
      return moment - now;
    }
    booked = 0;
    return 0;
  }

  /** Returns the booked moment, by the caller's clock. */
  private CompletableFuture<Long> book(long now, int cost) {
    long began = System.nanoTime();
    try {
      return budget.book(gap.multipliedBy(cost)).thenApply(start -> now + start - began);
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
