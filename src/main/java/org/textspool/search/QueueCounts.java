package org.textspool.search;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.spool.MessageState;
import org.textspool.util.Durations;

/** The messages of a queue in numbers: by state, by age and by reason. */
public final class QueueCounts {
  /** The upper ends of the age classes. A last class takes the rest. */
  public static final List<Duration> AGES =
      Stream.of("1m", "5m", "30m", "2h", "12h", "2d").map(Durations::parse).toList();

  private static final int REASONS_SHOWN = 5;

  private final Instant now;
  private final Map<MessageState, Long> counts = new EnumMap<>(MessageState.class);
  private final long[] byAge = new long[AGES.size() + 1];
  private final List<Reasons.Reason> reasons;
  private final Map<Priority, Duration> oldest = new EnumMap<>(Priority.class);
  private final Set<Priority> due = EnumSet.noneOf(Priority.class);

  private @Nullable Instant nextDue;

  QueueCounts(Instant now, List<Reasons.Reason> reasons) {
    this.now = now;
    this.reasons = reasons;
  }

  /**
   * Adds messages of one age class.
   *
   * @param since when the oldest of them began to wait
   * @param dueAt the first time that one of them waits for
   * @param untimed whether one of them waits for no time
   */
  void add(
      MessageState state,
      Priority priority,
      long count,
      Instant since,
      @Nullable Instant dueAt,
      boolean untimed) {
    counts.merge(state, count, Long::sum);
    if (state.isShelved()) {
      return;
    }
    if (untimed || (dueAt != null && !dueAt.isAfter(now))) {
      due.add(priority);
    }
    if (dueAt != null && (nextDue == null || dueAt.isBefore(nextDue))) {
      nextDue = dueAt;
    }
    if (state != MessageState.SCHEDULED) {
      Duration age = Duration.between(since, now);
      oldest.put(priority, Collections.max(List.of(age, oldest(priority))));
      byAge[(int) AGES.stream().filter(end -> age.compareTo(end) >= 0).count()] += count;
    }
  }

  /** Whether a run would find anything to send or to recover. */
  public boolean hasDue() {
    return !due.isEmpty();
  }

  public boolean hasDue(Priority priority) {
    return due.contains(priority);
  }

  public long count(MessageState state) {
    return counts.getOrDefault(state, 0L);
  }

  /** By each state's label. */
  public Map<String, Long> byState() {
    Map<String, Long> labelled = new LinkedHashMap<>();
    for (MessageState state : MessageState.values()) {
      labelled.put(state.label(), count(state));
    }
    return labelled;
  }

  /** The unsent messages in each age class, youngest first. */
  public Map<String, Long> byAge() {
    Map<String, Long> labelled = new LinkedHashMap<>();
    for (int i = 0; i < byAge.length; i++) {
      labelled.put(i < AGES.size() ? "<" + Durations.format(AGES.get(i)) : "older", byAge[i]);
    }
    return labelled;
  }

  /** How many unsent messages are in an age class, numbered as in {@link #AGES}. */
  long aged(int ageClass) {
    return byAge[ageClass];
  }

  public Duration oldest() {
    return oldest.values().stream().max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }

  Duration oldest(Priority priority) {
    return oldest.getOrDefault(priority, Duration.ZERO);
  }

  /** The soonest time for which a deferred or scheduled message waits. */
  public @Nullable Instant nextDue() {
    return nextDue;
  }

  public List<Reasons.Reason> commonestReasons() {
    return reasons.stream().limit(REASONS_SHOWN).toList();
  }
}
