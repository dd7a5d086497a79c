package org.textspool.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** One stage in the search for a message that shows whose fault some failures are. */
public final class Comparison {
  private final FailureStreak streak;
  private final int failures;
  private final int probes;
  private final Predicate<Traits> blocked;

  /** Messages that need not wait for the next probe come before all that must. */
  Comparison(FailureStreak streak, Predicate<Traits> blocked) {
    this.streak = streak;
    this.failures = streak.failures();
    this.probes = streak.probes();
    this.blocked = blocked;
  }

  /**
   * Of the messages that differ most from those that failed: the first for two probes, then the
   * last, and then ones from all over the queue, since bad messages tend to be queued together.
   */
  public <T> T choose(Iterable<T> inOrder, Function<T, Traits> traits) {
    List<T> best = new ArrayList<>();
    int most = -1;
    for (T candidate : inOrder) {
      Traits message = traits.apply(candidate);
      int difference = streak.difference(message) + (blocked.test(message) ? 0 : 100);
      if (difference > most) {
        most = difference;
        best.clear();
      }
      if (difference == most) {
        best.add(candidate);
      }
    }
    double place =
        probes < 2 ? 0 : 1 - Integer.toUnsignedLong(Integer.reverse(probes - 2)) / 0x1p32;
    return best.get((int) (place * (best.size() - 1)));
  }

  /** Whether no reply has come between the two, so that a choice still stands. */
  public boolean isSameStage(Comparison other) {
    return streak.equals(other.streak) && failures == other.failures;
  }
}
