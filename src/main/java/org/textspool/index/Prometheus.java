package org.textspool.index;

import java.time.Instant;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.GatewayStatus;
import org.textspool.spool.MessageState;

/** A status in Prometheus' text format. */
public final class Prometheus {
  private final StringBuilder text = new StringBuilder();
  private final String queue;
  private String family = "";

  private Prometheus(Status status) {
    queue = label("queue", status.queue().toString());
  }

  public static String render(Status status) {
    Prometheus page = new Prometheus(status);
    QueueCounts counts = status.counts();
    page.family("messages", "Messages on disk, by state.");
    Arrays.stream(MessageState.values())
        .forEach(state -> page.sample(counts.count(state), label("state", state.label())));
    page.family("messages_by_age", "Unsent messages that are younger than max_seconds.");
    long younger = 0;
    for (int i = 0; i <= QueueCounts.AGES.size(); i++) {
      younger += counts.aged(i);
      page.sample(
          younger,
          label(
              "max_seconds",
              i < QueueCounts.AGES.size()
                  ? String.valueOf(QueueCounts.AGES.get(i).toSeconds())
                  : "+Inf"));
    }
    page.family("oldest_message_age_seconds", "Age of the oldest unsent message.")
        .sample(counts.oldest().toSeconds());
    page.family("sent_total", "Messages that a gateway has taken.").sample(status.sent());
    page.family("nodes", "Processes that are draining the queue.").sample(status.nodes().size());
    page.family("watcher_up", "1 if one of them is watching.").sample(status.isWatched() ? 1 : 0);
    page.family("last_execution_failed", "1 if the last execution failed.")
        .sample(status.problem() == null ? 0 : 1);
    page.family("last_success_timestamp_seconds", "When a gateway last took a message.")
        .time(status.lastSuccess());
    page.family("next_due_timestamp_seconds", "When the next deferred or scheduled message is due.")
        .time(counts.nextDue());
    page.family("pace_per_second", "The rate being kept, where one applies.")
        .paces(status, gateway -> gateway.pace().perSecond());
    page.family("pace_concurrency", "The requests allowed in flight.")
        .paces(status, gateway -> gateway.pace().concurrency());
    return page.text.toString();
  }

  private Prometheus family(String name, String help) {
    family = "textspool_" + name;
    text.append(
        "# HELP %s %s\n# TYPE %1$s %3$s\n"
            .formatted(family, help, name.endsWith("_total") ? "counter" : "gauge"));
    return this;
  }

  private void paces(Status status, Function<GatewayStatus, @Nullable Number> figure) {
    for (Status.Node node : status.nodes()) {
      for (GatewayStatus pace : node.status().gateways()) {
        Number value = figure.apply(pace);
        if (value != null) {
          sample(
              value,
              label("gateway", pace.name()),
              label("node", node.owner().host() + ":" + node.owner().pid()));
        }
      }
    }
  }

  private void time(@Nullable Instant time) {
    if (time != null) {
      sample(time.getEpochSecond());
    }
  }

  private void sample(Number value, String... labels) {
    String all =
        Stream.concat(Stream.of(queue), Arrays.stream(labels)).collect(Collectors.joining(","));
    text.append(family).append('{').append(all).append("} ").append(value).append('\n');
  }

  private static String label(String name, String value) {
    return name
        + "=\""
        + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
        + '"';
  }
}
