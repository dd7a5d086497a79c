package org.textspool.group;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/**
 * A rate for a whole group. A node books the next free moment, by the database's clock, one at a
 * time, so nodes take turns. It gives the permit a little earlier, so that the attempt is committed
 * by then. The request leaves at its moment, and if it misses that it books another.
 */
public final class SharedLimiter implements Limiter {
  private static final long WHILE_BOOKING = 500_000;
  private static final long WHILE_AWAY = 500_000_000;
  private static final long LEAST_LEAD = 30_000_000;
  private static final long MOST_LEAD = 500_000_000;

  private final Budget budget;
  private final Duration gap;

  /** How late a request may leave. It is part of the margin in {@link Rate#gapInGroup}. */
  private final long tolerance;

  private long lead = LEAST_LEAD;
  private @Nullable Booking next;
  private Slot taken = Slot.NOW;

  /** Answers in the background, since the caller holds the lock that all workers need. */
  public interface Budget {
    /** When the booked time starts, by the clock that shows {@code now}. */
    CompletableFuture<Long> book(long now, Duration length) throws IOException;
  }

  public SharedLimiter(Budget budget, Rate rate) {
    this.budget = budget;
    this.gap = rate.gapInGroup();
    this.tolerance = Math.max(15_000_000, rate.per().toNanos() / 100);
  }

  @Override
  public long tryTake(long now, int cost) {
    Booking booking = next == null || next.isMissed(now) ? null : next;
    if (booking == null || booking.cost < cost) {
      booking = new Booking(cost, book(now, booking == null ? cost : cost - booking.cost));
    }
    next = booking;
    if (!booking.moment.isDone()) {
      return WHILE_BOOKING;
    }
    if (booking.moment.isCompletedExceptionally()) {
      next = null;
      return WHILE_AWAY;
    }
    long wait = booking.left(now) - lead;
    if (wait > 0) {
      return wait;
    }
    lead -= (lead - LEAST_LEAD) / 128;
    booking.permitted = now;
    taken = booking;
    next = null;
    return 0;
  }

  @Override
  public Slot lastTaken() {
    return taken;
  }

  private CompletableFuture<Long> book(long now, int cost) {
    try {
      return budget.book(now, gap.multipliedBy(cost));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private final class Booking implements Slot {
    private final int cost;
    private CompletableFuture<Long> moment;
    private long permitted;

    Booking(int cost, CompletableFuture<Long> moment) {
      this.cost = cost;
      this.moment = moment;
    }

    /** Its attempt is on record, so it does not wait for a database that has gone away since. */
    @Override
    public long waitAt(long now) {
      if (isMissed(now)) {
        lead = Math.max(lead, Math.min(MOST_LEAD, now - permitted));
        permitted = now;
        moment = book(now, cost);
      }
      return moment.isDone() ? Math.max(0, left(now)) : WHILE_BOOKING;
    }

    boolean isMissed(long now) {
      return moment.isDone() && left(now) < -tolerance;
    }

    /** The time until its moment, or zero if the booking has failed. */
    long left(long now) {
      return moment.exceptionally(failure -> now).join() - now;
    }
  }
}
