package org.textspool.delivery;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The due messages that can use the same gateways. Within a priority, new messages and retries take
 * turns, so that neither starves the other.
 */
final class Lane {
  private static final Comparator<Candidate> BY_PRIORITY =
      Comparator.comparing(candidate -> candidate.priority);

  /** Null for the messages that fail without a request. */
  final @Nullable Gateway route;

  final boolean pinned;
  private final NavigableSet<Candidate> fresh =
      new TreeSet<>(BY_PRIORITY.thenComparing(Candidate.OLDEST_FIRST));
  private final NavigableSet<Candidate> retries =
      new TreeSet<>(BY_PRIORITY.thenComparing(Candidate.SOONEST_FIRST));
  private boolean retryIsNext = true;

  Lane(@Nullable Gateway route, boolean pinned) {
    this.route = route;
    this.pinned = pinned;
  }

  /**
   * @param preferFresh for probes in an outage, which must not wear out the same messages
   */
  @Nullable Candidate head(boolean preferFresh) {
    if (fresh.isEmpty() || retries.isEmpty()) {
      return isEmpty() ? null : (fresh.isEmpty() ? retries : fresh).first();
    }
    int urgency = BY_PRIORITY.compare(retries.first(), fresh.first());
    boolean retry = urgency == 0 ? retryIsNext && !preferFresh : urgency < 0;
    return (retry ? retries : fresh).first();
  }

  void add(Candidate candidate) {
    (candidate.tried ? retries : fresh).add(candidate);
  }

  void remove(Candidate candidate) {
    (candidate.tried ? retries : fresh).remove(candidate);
    retryIsNext = !candidate.tried;
  }

  boolean isEmpty() {
    return fresh.isEmpty() && retries.isEmpty();
  }
}
