package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.events.HookStatus;
import org.textspool.message.Pause;
import org.textspool.message.Priority;
import org.textspool.util.Times;

/**
 * How a queue is doing, and why.
 *
 * @param quietUntil the end of quiet hours, if they hold back every message that is due
 */
public record Status(
    Path queue,
    QueueCounts counts,
    Heartbeats heartbeats,
    @Nullable Instant quietUntil,
    List<HookStatus> hooks,
    List<Pause> paused) {
  public static Status of(
      Path queue,
      Heartbeats heartbeats,
      QueueCounts counts,
      QuietUntil quiet,
      List<HookStatus> hooks,
      List<Pause> paused) {
    // An owner's own quiet hours count, whatever this command's settings say.
    Instant quietUntil =
        heartbeats.nodes().isEmpty()
            ? quiet.of(counts.hasDue(Priority.HIGH) ? Priority.HIGH : Priority.NORMAL)
            : heartbeats.nodes().get(0).status().quietHoursEnd();
    return new Status(queue, counts, heartbeats, quietUntil, hooks, paused);
  }

  /** What a person most needs to know. */
  public String diagnosis(Times times) {
    List<String> faults =
        Stream.concat(
                paused.stream().map(pause -> pause.describe(times)),
                heartbeats.faults(times).stream().map(Finding::summary))
            .toList();
    if (!faults.isEmpty()) {
      return String.join("; ", faults);
    }
    if (counts.count(MessageState.WAITING)
            + counts.count(MessageState.DEFERRED)
            + counts.count(MessageState.SENDING)
        == 0) {
      return counts.count(MessageState.FAILED) + counts.count(MessageState.HELD) == 0
          ? "nothing is due"
          : "nothing is due, but failed or held messages wait for a person";
    }
    String quiet = quietUntil == null ? null : "quiet hours until " + times.timeOfDay(quietUntil);
    if (heartbeats.nodes().isEmpty()) {
      return requireNonNullElse(quiet, "messages are waiting")
          + ", and nothing is draining the queue now";
    }
    if (quiet != null) {
      return quiet;
    }
    if (!counts.hasDue()) {
      return counts.count(MessageState.DEFERRED) == 0
          ? "quiet hours where the recipients are"
          : "deferred messages wait for their next try";
    }
    return "draining; "
        + heartbeats.nodes().get(0).status().gateways().stream()
            .map(gateway -> gateway.pace().why())
            .distinct()
            .collect(Collectors.joining("; "));
  }
}
