package org.textspool.index;

import jakarta.json.stream.JsonGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;
import org.textspool.util.Durations;
import org.textspool.util.JsonText;

/** The messages of a queue in numbers: by state, by age and by reason. */
public final class QueueCounts implements Consumer<StoredMessage> {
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
  private boolean hasDue;
  private Duration oldest = Duration.ZERO;
  private @Nullable Instant nextDue;

  /** A reason, in the words of the first message that had it. */
  public record Reason(MessageState state, String text, long count) {}

  QueueCounts(Instant now) {
    this.now = now;
  }

  @Override
  public void accept(StoredMessage item) {
    counts.merge(item.state(), 1L, Long::sum);
    if (!item.state().isShelved() && item.state() != MessageState.SCHEDULED) {
      countAge(item);
    }
    Instant due = item.dueAt();
    hasDue |= !item.state().isShelved() && (due == null || !due.isAfter(now));
    if (due != null && (nextDue == null || due.isBefore(nextDue))) {
      nextDue = due;
    }
    if (!item.reason().isEmpty()) {
      String kind = item.state() + VARYING.matcher(item.reason()).replaceAll("#");
      if (reasons.size() < MOST_KINDS || reasons.containsKey(kind)) {
        reasons.merge(
            kind,
            new Reason(item.state(), item.reason(), 1),
            (first, next) -> new Reason(first.state(), first.text(), first.count() + 1));
      }
    }
  }

  /** Whether a run would find anything to send or to recover. */
  public boolean hasDue() {
    return hasDue;
  }

  public long count(MessageState state) {
    return counts.getOrDefault(state, 0L);
  }

  /** How many unsent messages are in an age class, numbered as in {@link #AGES}. */
  public long aged(int ageClass) {
    return byAge[ageClass];
  }

  public static String ageLabel(int ageClass) {
    return ageClass < AGES.size() ? "<" + Durations.format(AGES.get(ageClass)) : "older";
  }

  public Duration oldest() {
    return oldest;
  }

  /** The soonest time for which a deferred or scheduled message waits. */
  public @Nullable Instant nextDue() {
    return nextDue;
  }

  public List<Reason> commonestReasons() {
    return reasons.values().stream()
        .sorted(Comparator.comparing(Reason::count).reversed().thenComparing(Reason::text))
        .limit(REASONS_SHOWN)
        .toList();
  }

  void writeTo(JsonGenerator json) {
    json.writeStartObject("counts");
    Arrays.stream(MessageState.values()).forEach(state -> json.write(state.label(), count(state)));
    json.writeEnd().writeStartObject("ages");
    IntStream.range(0, byAge.length).forEach(i -> json.write(ageLabel(i), byAge[i]));
    json.writeEnd().write("oldestSeconds", oldest.toSeconds()).writeStartArray("reasons");
    commonestReasons()
        .forEach(
            reason ->
                json.writeStartObject()
                    .write("state", reason.state().label())
                    .write("count", reason.count())
                    .write("reason", reason.text())
                    .writeEnd());
    json.writeEnd();
    JsonText.optional(json, "nextDue", nextDue);
  }

  /** A message that waited for its send time is not late by that wait. */
  private void countAge(StoredMessage item) {
    Message message = item.message();
    Instant sendAt = message == null ? null : message.schedule().sendAt();
    Instant queued = item.version().modified();
    Duration age =
        Duration.between(sendAt != null && sendAt.isAfter(queued) ? sendAt : queued, now);
    oldest = age.compareTo(oldest) > 0 ? age : oldest;
    byAge[(int) AGES.stream().filter(end -> age.compareTo(end) >= 0).count()]++;
  }
}
