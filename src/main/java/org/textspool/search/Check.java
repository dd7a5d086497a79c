package org.textspool.search;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.textspool.events.HookStatus;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Pause;
import org.textspool.spool.QueueFolder;
import org.textspool.store.Backlog;
import org.textspool.store.Database;
import org.textspool.util.Durations;
import org.textspool.util.Printable;
import org.textspool.util.Times;

/**
 * A queue's health, for a monitoring system and for the page, which both ask often.
 *
 * @param summary the faults in one line
 */
public record Check(Level level, String summary, List<Finding> findings) {
  private static final Duration LATE = Duration.ofMinutes(15);
  private static final Duration URGENT_LATE = Duration.ofMinutes(1);

  /** What the check asks of the waiting messages. */
  public record Waiting(Path queue, MessageReader reader, Database database, QuietUntil quiet) {
    private Optional<Finding> lateUrgent(Instant now, Times times) throws IOException {
      return database
          .read(tx -> new Backlog(tx).lateUrgent(now.minus(URGENT_LATE)))
          .filter(late -> quiet.of(late.row().facts()) == null)
          .map(
              late ->
                  Finding.of(
                          "urgent-late",
                          Level.WARNING,
                          Printable.line(
                              "an urgent message, %s, has waited since %s%s"
                                  .formatted(
                                      late.row().file().name().original(),
                                      times.of(late.row().file().queued()),
                                      late.reason().isEmpty() ? "" : ": " + late.reason())))
                      .about(late.row().id(), late.row().file().queued(), late.reason()));
    }

    /** Reads files only until it finds one that does not wait for its send time. */
    private boolean isAnyDue(Instant now) throws IOException {
      try (Stream<FileName> names = new QueueFolder(queue).names()) {
        return names
            .map(name -> name.in(queue))
            .anyMatch(file -> Files.isRegularFile(file, NOFOLLOW_LINKS) && isDue(file, now));
      }
    }

    private boolean isDue(Path file, Instant now) {
      return QueueFolder.messageIn(file, reader)
          .map(message -> message.schedule().sendAt())
          .filter(now::isBefore)
          .isEmpty();
    }
  }

  /** In the order of Nagios's exit codes. */
  public enum Level {
    OK,
    WARNING,
    CRITICAL,
    UNKNOWN
  }

  /**
   * @param watcherExpected the settings ask for a watcher, so it is a fault to have none
   */
  public static Check of(
      Waiting waiting,
      Heartbeats heartbeats,
      List<Pause> pauses,
      boolean watcherExpected,
      Times times,
      List<HookStatus> hooks)
      throws IOException {

    boolean idle = heartbeats.nodes().isEmpty();
    List<Finding> found = heartbeats.faults(times);
    for (Pause pause : pauses) {
      found.add(
          Finding.of("paused", Level.WARNING, pause.describe(times))
              .about(null, pause.since(), pause.reason()));
    }
    for (HookStatus hook : hooks) {
      if (hook.needsAttention()) {
        found.add(
            Finding.of("hook", Level.WARNING, "hook " + hook.describe(times))
                .about(hook.name(), null, hook.lastError()));
      }
    }
    if (idle && watcherExpected) {
      found.add(Finding.of("no-watcher", Level.CRITICAL, "no watcher is running"));
    }
    waiting.lateUrgent(heartbeats.time(), times).ifPresent(found::add);
    found.addAll(waiting.database().read(tx -> new Delays(tx, heartbeats, times).all()));
    if (idle && !watcherExpected && waiting.isAnyDue(heartbeats.time())) {
      found.add(
          Finding.of("idle", Level.WARNING, "the queue has messages, and nothing is draining it"));
    }
    if (found.stream().allMatch(finding -> finding.level() == Level.OK)) {
      late(heartbeats).ifPresent(found::add);
    }
    heartbeats
        .counters()
        .describePossibleStops()
        .ifPresent(chore -> found.add(Finding.of("possible-stops", Level.WARNING, chore)));
    Check check =
        new Check(
            Level.OK,
            idle
                ? "no message is due, and nothing is draining the queue"
                : "the queue is being drained, and no gateway is down",
            List.of());
    for (Finding finding : found) {
      check = check.with(finding);
    }
    return check;
  }

  /** A finding hides no other. */
  public Check with(Finding finding) {
    String faults = level == Level.OK ? finding.summary() : summary + "; " + finding.summary();
    return new Check(
        Collections.max(List.of(level, finding.level())),
        finding.level() == Level.OK ? summary : faults,
        Stream.concat(findings.stream(), Stream.of(finding)).toList());
  }

  private static Optional<Finding> late(Heartbeats heartbeats) {
    return heartbeats.nodes().stream()
        .filter(node -> node.status().quietHoursEnd() == null)
        .flatMap(node -> Stream.ofNullable(node.status().oldestDue()))
        .filter(oldest -> oldest.plus(LATE).isBefore(heartbeats.time()))
        .findFirst()
        .map(
            oldest ->
                Finding.of(
                        "late",
                        Level.WARNING,
                        "a due message has waited for "
                            + Durations.format(Duration.between(oldest, heartbeats.time())))
                    .about(null, oldest, null));
  }
}
