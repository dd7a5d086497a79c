package org.textspool.search;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.textspool.events.HookStatus;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.spool.QueueFolder;
import org.textspool.store.Backlog;
import org.textspool.store.Database;
import org.textspool.util.BadInputException;
import org.textspool.util.Durations;
import org.textspool.util.Printable;
import org.textspool.util.Times;

/** A queue's health in one line, for a monitoring system that asks often. */
public record Check(Level level, String summary) {
  private static final Duration LATE = Duration.ofMinutes(15);
  private static final Duration URGENT_LATE = Duration.ofMinutes(1);

  /** What the check asks of the waiting messages. */
  public record Waiting(Path queue, MessageReader reader, Database database, QuietUntil quiet) {
    private Optional<String> lateUrgent(Instant now, Times times) throws IOException {
      return database
          .read(tx -> new Backlog(tx).lateUrgent(now.minus(URGENT_LATE)))
          .filter(late -> quiet.of(late.row().facts()) == null)
          .map(
              late ->
                  Printable.line(
                      "an urgent message, %s, has waited since %s%s"
                          .formatted(
                              late.row().file().name().original(),
                              times.of(late.row().file().queued()),
                              late.reason().isEmpty() ? "" : ": " + late.reason())));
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
      try {
        byte[] content = QueueFolder.read(file, MessageReader.MAX_BYTES);
        Instant sendAt =
            reader.read(FileName.of(file).original().toString(), content).schedule().sendAt();
        return sendAt == null || !sendAt.isAfter(now);
      } catch (IOException | BadInputException e) {
        return true;
      }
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
      boolean watcherExpected,
      Times times,
      List<HookStatus> hooks)
      throws IOException {

    boolean idle = heartbeats.nodes().isEmpty();
    List<String> faults = heartbeats.faults(times);
    for (HookStatus hook : hooks) {
      if (hook.needsAttention()) {
        faults.add("hook " + hook.describe(times));
      }
    }
    if (idle && watcherExpected) {
      faults.add("no watcher is running");
    }
    waiting.lateUrgent(heartbeats.time(), times).ifPresent(faults::add);
    if (!faults.isEmpty()) {
      return new Check(
          canSend(heartbeats, watcherExpected) ? Level.WARNING : Level.CRITICAL,
          String.join("; ", faults));
    }
    if (idle) {
      return waiting.isAnyDue(heartbeats.time())
          ? new Check(Level.WARNING, "the queue has messages, and nothing is draining it")
          : new Check(Level.OK, "no message is due, and nothing is draining the queue");
    }
    for (Heartbeats.Node node : heartbeats.nodes()) {
      Instant oldest = node.status().oldestDue();
      if (oldest != null
          && node.status().quietHoursEnd() == null
          && oldest.plus(LATE).isBefore(heartbeats.time())) {
        return new Check(
            Level.WARNING,
            "a due message has waited for "
                + Durations.format(Duration.between(oldest, heartbeats.time())));
      }
    }
    return new Check(Level.OK, "the queue is being drained, and no gateway is down");
  }

  /** With something more for a person to do, which hides nothing. */
  public Check warningOf(String chore) {
    return level == Level.OK
        ? new Check(Level.WARNING, chore)
        : new Check(level, summary + "; " + chore);
  }

  /** Whether some messages can still go, in spite of a fault. */
  private static boolean canSend(Heartbeats heartbeats, boolean watcherExpected) {
    List<Heartbeats.GatewayState> gateways = heartbeats.gateways();
    return heartbeats.problem() == null
        && heartbeats.fullDisk() == null
        && (heartbeats.nodes().isEmpty() ? !watcherExpected : heartbeats.isLive())
        && (gateways.isEmpty() || gateways.stream().anyMatch(Heartbeats.GatewayState::up));
  }
}
