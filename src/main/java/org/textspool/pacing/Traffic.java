package org.textspool.pacing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * The recent requests that a gateway took, and the ways in which it might count them. Times are
 * seconds from now, and so negative.
 */
final class Traffic {
  private final long now;
  private final double quickestReply;

  /** Requests are slow to leave a new JVM. By their replies, none arrived before this. */
  private final double warm;

  private final double[] times;
  private final double[] ends;
  private final double[] costBefore;

  /** Requests that await their replies count as taken, because refusals come back first. */
  Traffic(Collection<Permit> sent, long now, double quickestReply) {
    this.now = now;
    this.quickestReply = quickestReply;
    this.warm =
        sent.stream()
            .filter(permit -> permit.roundTrip() >= 0)
            .mapToDouble(this::arrivalByReply)
            .min()
            .orElse(0);
    List<Permit> taken = new ArrayList<>(sent);
    taken.removeIf(Permit::isRefused);
    taken.sort(Comparator.comparingDouble(this::timeOf));
    this.times = taken.stream().mapToDouble(this::timeOf).toArray();
    this.ends = taken.stream().mapToDouble(this::endOf).sorted().toArray();
    this.costBefore = new double[times.length + 1];
    for (int i = 0; i < times.length; i++) {
      costBefore[i + 1] = costBefore[i] + taken.get(i).cost();
    }
  }

  double timeOf(Permit permit) {
    return Math.max(warm, (permit.left() - now) / 1e9);
  }

  private double endOf(Permit permit) {
    return permit.roundTrip() < 0 ? 1 : (permit.left() + permit.roundTrip() - now) / 1e9;
  }

  private double arrivalByReply(Permit permit) {
    return endOf(permit) - (permit.isRefused() ? 0 : quickestReply);
  }

  double start() {
    return times.length == 0 ? 0 : times[0];
  }

  double quickestReply() {
    return quickestReply;
  }

  /** The cost of what was taken after one time and up to another. */
  double between(double from, double to) {
    return costBefore[countUpTo(times, to)] - costBefore[countUpTo(times, from)];
  }

  /** The requests that had left by one time and had no reply by another. */
  int inFlight(double leftBy, double unansweredBy) {
    return countUpTo(times, leftBy) - countUpTo(ends, unansweredBy);
  }

  /** The highest that a count was as any request left, after a time. */
  double highest(double since, DoubleUnaryOperator countAt) {
    return Arrays.stream(times).filter(time -> time > since).map(countAt).max().orElse(0);
  }

  /** A token bucket as these requests would have drained it. */
  final class Bucket {
    private final double perSecond;
    private final double[] missing = new double[times.length];
    private double deepest;

    Bucket(double perSecond, double since) {
      this.perSecond = perSecond;
      for (int i = 0; i < times.length; i++) {
        missing[i] = missingAfter(i - 1, times[i]) + costBefore[i + 1] - costBefore[i];
        deepest = times[i] > since && missing[i] > deepest ? missing[i] : deepest;
      }
    }

    double perSecond() {
      return perSecond;
    }

    /** The most tokens that it ever lacked, and so the least that it can hold. */
    double deepest() {
      return deepest;
    }

    double missingAt(double time) {
      return missingAfter(countUpTo(times, time) - 1, time);
    }

    private double missingAfter(int request, double time) {
      return request < 0 ? 0 : Math.max(0, missing[request] - perSecond * (time - times[request]));
    }
  }

  /** The seconds until an even pace can begin without any one second holding more than it. */
  double secondsUntilRoomFor(double perSecond) {
    double wait = 0;
    for (int i = countUpTo(times, -1); i < times.length; i++) {
      double count = costBefore[times.length] - costBefore[i];
      wait = Math.max(wait, times[i] + 1.01 * Math.min(1, count / perSecond));
    }
    return wait;
  }

  private static int countUpTo(double[] sorted, double time) {
    int low = 0;
    int high = sorted.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
