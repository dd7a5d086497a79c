package org.textspool.app;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How fast messages have gone in the last hour, from samples of how many have gone in all. */
public final class SendRate {
  public static final Duration STEP = Duration.ofSeconds(5);

  private static final Duration KEPT = Duration.ofHours(1);
  private static final Duration LONGEST_WINDOW = Duration.ofMinutes(1);

  /** A rate over fewer messages would jump with each one. */
  private static final int ENOUGH_MESSAGES = 30;

  private static final int MISSED_TO_STOP = 3;

  private final List<Sample> samples = new ArrayList<>();
  private final Deque<Point> points = new ArrayDeque<>();

  /** The rate just before a time. */
  public record Point(Instant time, double perMinute) {}

  /**
   * @param perMinute the present rate; null if it has not been measured lately
   * @param points oldest first
   */
  public record View(@Nullable Double perMinute, List<Point> points) {}

  private record Sample(Instant time, long sent) {}

  synchronized void add(Instant time, long sent) {
    // A restored database has a lower count, and the clock can be set back.
    samples.removeIf(
        old ->
            old.sent() > sent
                || !old.time().isBefore(time)
                || old.time().isBefore(time.minus(LONGEST_WINDOW).minus(STEP.dividedBy(2))));
    points.removeIf(old -> !old.time().isBefore(time) || old.time().isBefore(time.minus(KEPT)));
    if (!samples.isEmpty()) {
      Sample from = samples.get(0);
      for (Sample later : samples) {
        from = sent - later.sent() >= ENOUGH_MESSAGES ? later : from;
      }
      double minutes = Duration.between(from.time(), time).toNanos() / 60e9;
      double perMinute =
          hasStopped(time, sent) ? 0 : Math.round(10 * (sent - from.sent()) / minutes) / 10.0;
      points.add(new Point(time.truncatedTo(ChronoUnit.MILLIS), perMinute));
    }
    samples.add(new Sample(time, sent));
  }

  public synchronized View view(Instant now) {
    Point last = points.peekLast();
    boolean recent = last != null && last.time().isAfter(now.minus(STEP.multipliedBy(3)));
    return new View(last != null && recent ? last.perMinute() : null, List.copyOf(points));
  }

  /**
   * Whether several more would have gone by now at the last pace, so that an average would be a
   * false tail.
   */
  private boolean hasStopped(Instant now, long sent) {
    Sample start = samples.get(0);
    for (Sample each : samples) {
      if (each.sent() == sent) {
        return (sent - start.sent()) * Duration.between(each.time(), now).toMillis()
            >= MISSED_TO_STOP * Duration.between(start.time(), each.time()).toMillis();
      }
      start = each.sent() == start.sent() ? each : start;
    }
    return false;
  }
}
