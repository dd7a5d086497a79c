package org.textspool.group;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/**
 * A rate for a whole group. A node books the next free moment, by the database's clock, and waits
 * for it. It books one at a time, so nodes take turns; a moment that it misses is lost.
 */
final class SqlLimiter implements Limiter {
  private static final long LATEST_USE = 15_000_000;
  private static final long WHILE_BOOKING = 500_000;
  private static final long WHILE_AWAY = 500_000_000;

  /** Up to 10 ms of lateness is made good, as on a single machine. */
  private static final String BOOK =
      """
      INSERT INTO textspool_budget AS budget VALUES (?, ?, clock_timestamp() + make_interval(secs => ?))
      ON CONFLICT (queue, gateway) DO UPDATE
      SET free_at = make_interval(secs => ?) + CASE
        WHEN budget.free_at > clock_timestamp() - interval '10 ms' THEN budget.free_at
        ELSE clock_timestamp() END
      RETURNING extract(epoch FROM free_at - clock_timestamp())\
      """;

  private final Database database;
  private final String queue;
  private final String gateway;
  private final long gap;
  private final Executor booking;
  private @Nullable CompletableFuture<Long> pending;
  private int booked;
  private long moment;

  /** Bookings run on the executor, since the caller holds the lock that all workers need. */
  SqlLimiter(Database database, String queue, String gateway, Rate rate, Executor booking) {
    this.database = database;
    this.queue = queue;
    this.gateway = gateway;
    this.gap = rate.gapInGroup().toNanos();
    this.booking = booking;
  }

  @Override
  public long tryTake(long now, int cost) {
    if (pending == null && now - moment > Math.max(LATEST_USE, gap / 100)) {
      booked = 0;
    }
    if (pending == null && booked < cost) {
      int missing = cost - booked;
      booked = cost;
      pending = CompletableFuture.supplyAsync(() -> book(now, missing), booking);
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
  private long book(long now, int cost) {
    double seconds = cost * gap / 1e9;
    long began = System.nanoTime();
    try {
      double free =
          database.once(BOOK, row -> row.getDouble(1), queue, gateway, seconds, seconds).get(0);
      // The answer is from somewhere between the question and now, and no moment may be early.
      return now + (System.nanoTime() - began) + (long) (Math.max(0, free - seconds) * 1e9);
    } catch (SQLException e) {
      throw new CompletionException(e);
    }
  }
}
