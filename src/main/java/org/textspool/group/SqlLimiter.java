package org.textspool.group;

import java.sql.SQLException;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/**
 * A rate for a whole group. A node books the next free moment, by the database's clock, and waits
 * for it. It books one at a time, so nodes take turns; a moment that it misses is lost.
 */
final class SqlLimiter implements Limiter {
  private static final long LATEST_USE = 15_000_000;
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
  private int booked;
  private long moment;

  SqlLimiter(Database database, String queue, String gateway, Rate rate) {
    this.database = database;
    this.queue = queue;
    this.gateway = gateway;
    this.gap = rate.timeFor(1).toNanos();
  }

  @Override
  public long tryTake(long now, int cost) {
    if (now - moment > Math.max(LATEST_USE, gap / 100)) {
      booked = 0;
    }
    if (booked < cost) {
      double seconds = (cost - booked) * gap / 1e9;
      try {
        double free =
            database.once(BOOK, row -> row.getDouble(1), queue, gateway, seconds, seconds).get(0);
        moment = now + (long) (Math.max(0, free - seconds) * 1e9);
        booked = cost;
      } catch (SQLException e) {
        // The caller holds every worker's lock, so it must not wait here.
        return WHILE_AWAY;
      }
    }
    if (moment - now > 0) {
      return moment - now;
    }
    booked = 0;
    return 0;
  }
}
