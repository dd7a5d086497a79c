package org.textspool.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HookStatus;
import org.textspool.message.Pause;
import org.textspool.message.Priority;
import org.textspool.store.GatewayStatus;
import org.textspool.util.Release;

/** A status as Prometheus metrics. */
public final class Prometheus {
  /** These start at zero, or {@code increase()} would miss the first of each. */
  private static final Set<Event> OUTCOMES = EnumSet.range(Event.SENT, Event.DENIED);

  private final List<MetricSnapshot> metrics = new ArrayList<>();
  private final Labels queue;

  private Prometheus(Status status) {
    queue = Labels.of("queue", status.queue().toString());
  }

  /** In the text format. */
  public static String render(Status status) throws IOException {
    Prometheus page = new Prometheus(status);
    page.gauge(
        "build_info",
        "Always 1, with the release as a label.",
        Map.of(page.queue.add("version", Release.VERSION), 1));
    page.gauge(
        "possible_stops",
        "Replies that may be a STOP, and wait for a person.",
        Map.of(page.queue, status.heartbeats().counters().possibleStops()));
    page.addPauses(status.paused());
    page.addMessages(status.counts());
    page.addRuns(status.heartbeats());
    page.addNodes(status.heartbeats());
    page.addHooks(status.hooks());
    page.addReceipts(status);
    page.addGateways(status.heartbeats().gateways());
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create()
        .write(text, new MetricSnapshots(page.metrics), EscapingScheme.UNDERSCORE_ESCAPING);
    return text.toString(UTF_8);
  }

  private void addMessages(QueueCounts counts) {
    Map<Labels, Number> byState = new HashMap<>();
    counts.byState().forEach((state, count) -> byState.put(queue.add("state", state), count));
    gauge("messages", "Messages on disk, by state.", byState);
    Map<Labels, Number> byAge = new HashMap<>();
    long younger = 0;
    for (int i = 0; i <= QueueCounts.AGES.size(); i++) {
      younger += counts.aged(i);
      String end =
          i < QueueCounts.AGES.size()
              ? String.valueOf(QueueCounts.AGES.get(i).toSeconds())
              : "+Inf";
      byAge.put(queue.add("max_seconds", end), younger);
    }
    gauge("messages_by_age", "Unsent messages that are younger than max_seconds.", byAge);
    gauge(
        "oldest_message_age_seconds",
        "Age of the oldest unsent message.",
        Map.of(queue, counts.oldest().toSeconds()));
    Map<Labels, Number> oldest = new HashMap<>();
    for (Priority priority : Priority.values()) {
      oldest.put(
          queue.add("priority", priority.name().toLowerCase(Locale.ROOT)),
          counts.oldest(priority).toSeconds());
    }
    gauge(
        "oldest_message_age_by_priority_seconds",
        "Age of the oldest unsent message of each priority.",
        oldest);
    gauge(
        "next_due_timestamp_seconds",
        "When the next deferred or scheduled message is due.",
        time(counts.nextDue()));
  }

  private void addPauses(List<Pause> pauses) {
    Map<Labels, Number> paused = new HashMap<>(Map.of(queue.add("gateway", "").add("team", ""), 0));
    for (Pause pause : pauses) {
      paused.put(
          queue
              .add("gateway", requireNonNullElse(pause.gateway(), ""))
              .add("team", requireNonNullElse(pause.team(), "")),
          1);
    }
    gauge("paused", "1 for each pause. An empty gateway or team stands for all.", paused);
  }

  private void addRuns(Heartbeats heartbeats) {
    counter(
        "sent", "Messages that a gateway has taken.", Map.of(queue, heartbeats.counters().sent()));
    gauge(
        "nodes",
        "Processes that are draining the queue.",
        Map.of(queue, heartbeats.nodes().size()));
    gauge(
        "watcher_up",
        "1 if one of them is watching, and has not stalled.",
        Map.of(queue, heartbeats.isWatched() ? 1 : 0));
    gauge(
        "last_execution_failed",
        "1 if the last execution failed.",
        Map.of(queue, heartbeats.problem() == null ? 0 : 1));
    gauge(
        "last_success_timestamp_seconds",
        "When a gateway last took a message.",
        time(heartbeats.counters().lastSuccess()));
  }

  private void addNodes(Heartbeats heartbeats) {
    Map<Labels, Number> ages = new HashMap<>();
    Map<Labels, Number> rates = new HashMap<>();
    Map<Labels, Number> concurrency = new HashMap<>();
    for (Heartbeats.Node node : heartbeats.nodes()) {
      Labels labels = queue.add("node", node.owner().host() + ":" + node.owner().pid());
      ages.put(
          labels, Math.max(0, Duration.between(node.heartbeat(), heartbeats.time()).toSeconds()));
      for (GatewayStatus gateway : node.status().gateways()) {
        Labels pace = labels.add("gateway", gateway.name());
        Optional.ofNullable(gateway.pace().perSecond()).ifPresent(rate -> rates.put(pace, rate));
        concurrency.put(pace, gateway.pace().concurrency());
      }
    }
    gauge(
        "heartbeat_age_seconds",
        "Time since a process that holds the queue wrote its heartbeat.",
        ages);
    gauge("pace_per_second", "The rate being kept, where one applies.", rates);
    gauge("pace_concurrency", "The requests allowed in flight.", concurrency);
  }

  private void addGateways(List<Heartbeats.GatewayState> gateways) {
    Map<Labels, Number> up = new HashMap<>();
    Map<Labels, Number> attempts = new HashMap<>();
    for (Heartbeats.GatewayState gateway : gateways) {
      Labels labels = queue.add("gateway", gateway.name());
      up.put(labels, gateway.up() ? 1 : 0);
      OUTCOMES.forEach(outcome -> attempts.put(labels.add("outcome", outcome.label()), 0));
      gateway
          .attempts()
          .forEach((outcome, count) -> attempts.put(labels.add("outcome", outcome), count));
    }
    gauge("gateway_up", "1 if the gateway is up, or was when last seen.", up);
    counter("gateway_attempts", "Requests, by gateway and outcome.", attempts);
  }

  private void addReceipts(Status status) {
    List<String> states = List.of(Outcomes.DELIVERED, Outcomes.UNDELIVERED);
    Map<Labels, Number> totals = new HashMap<>();
    for (Heartbeats.GatewayState gateway : status.heartbeats().gateways()) {
      states.forEach(
          state -> totals.put(queue.add("gateway", gateway.name()).add("state", state), 0));
    }
    for (Counters.Count count : status.heartbeats().counters().all()) {
      if (states.contains(count.kind())) {
        totals.put(queue.add("gateway", count.gateway()).add("state", count.kind()), count.total());
      }
    }
    counter("receipts", "Messages with a final receipt, by gateway and state.", totals);
    Map<Labels, Number> unmatched = new HashMap<>();
    status
        .heartbeats()
        .gateways()
        .forEach(each -> unmatched.put(queue.add("gateway", each.name()), 0));
    status
        .heartbeats()
        .counters()
        .unmatchedReceipts()
        .forEach((gateway, count) -> unmatched.put(queue.add("gateway", gateway), count));
    gauge(
        "receipts_unmatched", "Receipts of the last seven days that match no message.", unmatched);
  }

  private void addHooks(List<HookStatus> hooks) {
    Function<Function<HookStatus, Number>, Map<Labels, Number>> each =
        value -> hooks.stream().collect(toMap(hook -> queue.add("hook", hook.name()), value));
    gauge("hook_backlog", "Events that a hook has yet to take.", each.apply(HookStatus::backlog));
    gauge("hook_oldest_age_seconds", "Age of the oldest.", each.apply(HookStatus::oldestSeconds));
    gauge("hook_failing", "1 if one of them has failed.", each.apply(h -> h.failing() ? 1 : 0));
    gauge("hook_set_aside", "Events that it will never take.", each.apply(HookStatus::setAside));
  }

  private Map<Labels, Number> time(@Nullable Instant time) {
    return time == null ? Map.of() : Map.of(queue, time.getEpochSecond());
  }

  private void gauge(String name, String help, Map<Labels, Number> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name("textspool_" + name).help(help);
    values.forEach(
        (labels, value) ->
            gauge.dataPoint(new GaugeDataPointSnapshot(value.doubleValue(), labels, null)));
    metrics.add(gauge.build());
  }

  /** The writer adds {@code _total} to the name. */
  private void counter(String name, String help, Map<Labels, Number> values) {
    CounterSnapshot.Builder counter =
        CounterSnapshot.builder().name("textspool_" + name).help(help);
    values.forEach(
        (labels, value) ->
            counter.dataPoint(new CounterDataPointSnapshot(value.doubleValue(), labels, null, 0)));
    metrics.add(counter.build());
  }
}
