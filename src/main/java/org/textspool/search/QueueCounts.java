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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.store.Backlog;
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
      "state = 'waiting' AND send_at IS NULL AND retry_at IS NULL AND kept_by IS NULL";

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
    for (long due : List.of(-1L, 0L, Long.MAX_VALUE)) {
      counts.countUntimed(rows.tx(), due);
    }
    counts.countOthers(rows.tx(), UNTIMED + " AND due > 0 AND due < " + Long.MAX_VALUE);
    counts.countOthers(rows.tx(), "(" + MessageQueries.APART + ") AND NOT (" + UNTIMED + ")");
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

  /** The bulk of a backlog is counted by ranges of {@code message_in_order}, with no sorting. */
  private void countUntimed(Transaction tx, long dueMark) throws IOException {
    String from = " FROM message WHERE state = 'waiting' AND due = " + dueMark;
    for (Backlog.Lane lane : new Backlog(tx).lanes(dueMark)) {
      for (Priority priority : PRIORITIES) {
        for (String tried : List.of("(1 = 0)", "(1 = 1)")) {
          String range =
              "%s AND %s AND route = ? AND team = ? AND (requests > 0) = %s AND priority = %s"
                  .formatted(from, UNTIMED, tried, PRIORITIES.indexOf(priority));
          countRange(tx, range, lane, priority);
        }
      }
    }
  }

  private void countRange(Transaction tx, String range, Backlog.Lane lane, Priority priority)
      throws IOException {
    Optional<Long> first =
        tx.first(
            "SELECT queued_at" + range + " ORDER BY queued_at LIMIT 1",
            row -> row.number("queued_at"),
            lane.route(),
            lane.team());
    if (first.isEmpty()) {
      return;
    }
    due.add(priority);
    noteAge(priority, Instant.ofEpochSecond(0, first.get()));
    long youngest = Long.MAX_VALUE;
    for (int age = 0; age < byAge.length; age++) {
      long limit = age < AGES.size() ? Where.nanos(now.minus(AGES.get(age))) : Long.MIN_VALUE;
      long count =
          tx.number(
              "SELECT count(*)" + range + " AND queued_at > ? AND queued_at <= ?",
              lane.route(),
              lane.team(),
              limit,
              youngest);
      byAge[age] += count;
      counts.merge(MessageState.WAITING, count, Long::sum);
      youngest = limit;
    }
  }

  /** A message that waited for its send time is not late by that wait. */
  private void countOthers(Transaction tx, String condition) throws IOException {
    Where where = MessageQueries.among(MessageState.all(), new Where()).and(condition);
    tx.visit(
        """
        SELECT standing, priority, count(*) AS total, min(since) AS oldest,
          count(due_at) AS timed, min(due_at) AS first_due
        FROM (SELECT standing, priority,
          CASE WHEN send_at > queued_at / 1000000 THEN send_at ELSE queued_at / 1000000 END AS since,
          CASE standing WHEN 'scheduled' THEN send_at WHEN 'deferred' THEN coalesce(kept_until, retry_at)
            WHEN 'waiting' THEN kept_until END AS due_at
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
