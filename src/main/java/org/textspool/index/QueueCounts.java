package org.textspool.index;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;
import org.textspool.util.Durations;

/** The messages of a queue in numbers: by state, by age and by reason. */
public final class QueueCounts {
  /** The upper ends of the age classes. A last class takes the rest. */
  public static final List<Duration> AGES =
      Stream.of("1m", "5m", "30m", "2h", "12h", "2d").map(Durations::parse).toList();

  /** Values, ids and positions differ between reasons that mean the same. */
  private static final Pattern VARYING = Pattern.compile("'[^']*'|[\\w-]*\\d[\\w-]{3,}");

  private static final int MOST_KINDS = 1000;
  private static final int REASONS_SHOWN = 5;

  private final Instant now;
  private final Map<MessageState, Long> counts = new EnumMap<>(MessageState.class);
  private final long[] byAge = new long[AGES.size() + 1];
  private final Map<String, Reason> reasons = new HashMap<>();
  private final Map<Priority, Duration> oldest = new EnumMap<>(Priority.class);
  private final Set<Priority> due = EnumSet.noneOf(Priority.class);

  private @Nullable Instant nextDue;

  /** A reason, in the words of the first message that had it. */
  public record Reason(String state, String reason, long count) {}

  static QueueCounts of(QueueIndex index) throws IOException {
    QueueCounts counts = new QueueCounts(index.clock().instant());
    index.forEach(EnumSet.allOf(MessageState.class), counts::add);
    return counts;
  }

  private QueueCounts(Instant now) {
    this.now = now;
  }

  private void add(StoredMessage item) {
    counts.merge(item.state(), 1L, Long::sum);
    if (!item.state().isShelved() && item.state() != MessageState.SCHEDULED) {
      countAge(item);
    }
    if (item.isDue(now)) {
      due.add(priorityOf(item));
    }
    Instant dueAt = item.dueAt();
    if (dueAt != null && (nextDue == null || dueAt.isBefore(nextDue))) {
      nextDue = dueAt;
    }
    if (!item.reason().isEmpty()) {
      String kind = item.state() + VARYING.matcher(item.reason()).replaceAll("#");
      if (reasons.size() < MOST_KINDS || reasons.containsKey(kind)) {
        reasons.merge(
            kind,
            new Reason(item.state().label(), item.reason(), 1),
            (first, next) -> new Reason(first.state(), first.reason(), first.count() + 1));
      }
    }
  }

  /** Whether a run would find anything to send or to recover. */
  public boolean hasDue() {
    return !due.isEmpty();
  }

  boolean hasDue(Priority priority) {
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

  public List<Reason> commonestReasons() {
    return reasons.values().stream()
        .sorted(Comparator.comparing(Reason::count).reversed().thenComparing(Reason::reason))
        .limit(REASONS_SHOWN)
        .toList();
  }

  private static Priority priorityOf(StoredMessage item) {
    Message message = item.message();
    return message == null ? Priority.NORMAL : message.schedule().priority();
  }

  /** A message that waited for its send time is not late by that wait. */
  private void countAge(StoredMessage item) {
    Message message = item.message();
    Instant sendAt = message == null ? null : message.schedule().sendAt();
    Instant queued = item.version().modified();
    Duration age =
        Duration.between(sendAt != null && sendAt.isAfter(queued) ? sendAt : queued, now);
    if (age.compareTo(oldest(priorityOf(item))) > 0) {
      oldest.put(priorityOf(item), age);
    }
    byAge[(int) AGES.stream().filter(end -> age.compareTo(end) >= 0).count()]++;
  }
}
