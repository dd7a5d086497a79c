package org.textspool.search;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.spool.MessageState;
import org.textspool.store.Row;
import org.textspool.store.Transaction;
import org.textspool.util.Durations;

/** The messages of a queue in numbers: by state, by age and by reason. */
public final class QueueCounts {
  /** The upper ends of the age classes. A last class takes the rest. */
  public static final List<Duration> AGES =
      Stream.of("1m", "5m", "30m", "2h", "12h", "2d").map(Durations::parse).toList();

  private static final int REASONS_SHOWN = 5;
  private static final List<Priority> PRIORITIES = List.of(Priority.values());
  private static final String UNTIMED =
      "state = 'waiting' AND send_at IS NULL AND retry_at IS NULL";

  private final Instant now;
  private final Map<MessageState, Long> counts = new EnumMap<>(MessageState.class);
  private final long[] byAge = new long[AGES.size() + 1];
  private final List<Reasons.Reason> reasons;
  private final Map<Priority, Duration> oldest = new EnumMap<>(Priority.class);
  private final Set<Priority> due = EnumSet.noneOf(Priority.class);

  private @Nullable Instant nextDue;

  private QueueCounts(Instant now, List<Reasons.Reason> reasons) {
    this.now = now;
    this.reasons = reasons;
  }

  static QueueCounts of(MessageQueries rows) throws IOException {
    QueueCounts counts = new QueueCounts(rows.now(), rows.reasons(MessageState.all(), Filter.ANY));
    counts.countUntimed(rows.tx());
    counts.countOthers(rows.tx());
    return counts;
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

  /** The bulk of a backlog, which one pass over an index counts without sorting it. */
  private void countUntimed(Transaction tx) throws IOException {
    StringBuilder sql = new StringBuilder("SELECT count(*) AS within" + AGES.size());
    for (int age = 0; age < AGES.size(); age++) {
      sql.append(", count(*) FILTER (WHERE queued_at > ?) AS within").append(age);
    }
    for (int rank = 0; rank < PRIORITIES.size(); rank++) {
      sql.append(", min(queued_at) FILTER (WHERE priority = %s) AS first%1$s".formatted(rank));
    }
    tx.visit(
        sql + " FROM message WHERE " + UNTIMED,
        this::addUntimed,
        AGES.stream().map(age -> Where.nanos(now.minus(age))).toArray());
  }

  private boolean addUntimed(Row row) throws SQLException {
    long younger = 0;
    for (int age = 0; age < byAge.length; age++) {
      byAge[age] += row.number("within" + age) - younger;
      younger = row.number("within" + age);
    }
    counts.merge(MessageState.WAITING, younger, Long::sum);
    for (int rank = 0; rank < PRIORITIES.size(); rank++) {
      Long first = row.numberOrNull("first" + rank);
      if (first != null) {
        due.add(PRIORITIES.get(rank));
        noteAge(PRIORITIES.get(rank), Instant.ofEpochSecond(0, first));
      }
    }
    return false;
  }

  /** A message that waited for its send time is not late by that wait. */
  private void countOthers(Transaction tx) throws IOException {
    Where where =
        MessageQueries.among(MessageState.all(), new Where())
            .and(MessageQueries.APART)
            .and("NOT (" + UNTIMED + ")");
    tx.visit(
        """
        SELECT standing, priority, count(*) AS total, min(since) AS oldest,
          count(due_at) AS timed, min(due_at) AS first_due
        FROM (SELECT standing, priority,
          CASE WHEN send_at > queued_at / 1000000 THEN send_at ELSE queued_at / 1000000 END AS since,
          CASE standing WHEN 'scheduled' THEN send_at WHEN 'deferred' THEN retry_at END AS due_at
          %s) c
        GROUP BY standing, priority, CASE %s END\
        """
            .formatted(
                MessageQueries.FROM + where.sql(),
                IntStream.range(0, AGES.size())
                    .mapToObj(age -> "WHEN since > ? THEN " + age)
                    .collect(Collectors.joining(" "))),
        this::addOthers,
        Stream.concat(Arrays.stream(where.values(now)), AGES.stream().map(now::minus)).toArray());
  }

  private boolean addOthers(Row row) throws SQLException {
    MessageState state = MessageState.labelled(row.text("standing"));
    Priority priority = PRIORITIES.get(row.count("priority"));
    long total = row.number("total");
    counts.merge(state, total, Long::sum);
    if (state.isShelved()) {
      return true;
    }
    Instant dueAt = row.timeOrNull("first_due");
    if (row.number("timed") < total || (dueAt != null && !dueAt.isAfter(now))) {
      due.add(priority);
    }
    if (dueAt != null && (nextDue == null || dueAt.isBefore(nextDue))) {
      nextDue = dueAt;
    }
    if (state != MessageState.SCHEDULED) {
      Duration age = noteAge(priority, row.time("oldest"));
      byAge[(int) AGES.stream().filter(end -> age.compareTo(end) >= 0).count()] += total;
    }
    return true;
  }

  private Duration noteAge(Priority priority, Instant since) {
    Duration age = Duration.between(since, now);
    oldest.put(priority, Collections.max(List.of(age, oldest(priority))));
    return age;
  }
}
