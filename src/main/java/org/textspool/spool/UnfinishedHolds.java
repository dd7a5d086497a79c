package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryLine;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.message.Message;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Processes;

/**
 * Records the messages that a person's command moved to {@code held/} if it died before it could.
 *
 * <p>Such a line cannot be written ahead of the rename, which a worker may win. So the command
 * leaves a mark while it works, and a mark that outlives it has recovery compare the folder with
 * the history.
 */
record UnfinishedHolds(QueueLayout layout) {
  /** After this a command on another machine counts as dead. */
  private static final Duration LONGEST_COMMAND = Duration.ofHours(1);

  private static final String BY = "held by ";

  /** Returns the mark, to be deleted once every line is written. */
  Path begin(Instant now) throws IOException {
    Path mark = Files.createDirectories(folder()).resolve(UUID.randomUUID().toString());
    Disk.replace(mark, JsonText.line(LockOwner.thisProcess("hold", now)::writeTo));
    return mark;
  }

  void finish(EventLog history, Recovery.Context context, Instant now) throws IOException {
    for (Path mark : Disk.list(folder())) {
      LockOwner command = JsonText.read(mark).map(LockOwner::from).orElse(null);
      if (command != null && isDead(command, now)) {
        record(command.since(), history, context);
        Files.deleteIfExists(mark);
      }
    }
  }

  private void record(Instant since, EventLog history, Recovery.Context context)
      throws IOException {
    Map<String, HistoryLine> missing = new HashMap<>();
    for (Path file : Disk.list(layout.held().folder())) {
      ReasonFile why = layout.held().reason(FileName.of(file)).orElse(null);
      FileVersion version = FileVersion.of(file).orElse(null);
      if (why != null
          && version != null
          && why.reason().startsWith(BY)
          && !why.time().isBefore(since)) {
        Claim place = new Claim(why.id(), FileName.of(file), file);
        Message message =
            context
                .parse(
                    new ClaimedFile(
                        place,
                        Recovery.bytesOf(place),
                        new Fingerprint(version, why.sha256()),
                        null,
                        null,
                        null),
                    "")
                .message();
        missing.put(
            why.id(),
            new HistoryLine(Event.HELD, why.time(), why.id(), place.name())
                .about(message, message == null ? null : message.from())
                .by(why.reason().substring(BY.length())));
      }
    }
    history.readAll(
        LocalDate.ofInstant(since, ZoneOffset.UTC),
        line -> missing.containsKey(HistoryLine.idIn(line)),
        line -> {
          if (line.getString("event").equals(Event.HELD.label())
              && Instant.parse(line.getString("time")).toEpochMilli() >= since.toEpochMilli()) {
            missing.remove(line.getString("id"));
          }
        });
    for (HistoryLine line : missing.values()) {
      history.append(line);
    }
  }

  private static boolean isDead(LockOwner command, Instant now) {
    return command.since().plus(LONGEST_COMMAND).isBefore(now)
        || (command.host().equals(Processes.thisHost())
            && ProcessHandle.of(command.pid()).isEmpty());
  }

  private Path folder() {
    return layout.state("holding");
  }
}
