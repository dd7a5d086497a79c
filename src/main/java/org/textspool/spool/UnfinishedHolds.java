package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.textspool.message.LockOwner;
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

  private static boolean isDead(LockOwner command, Instant now) {
    return command.since().plus(LONGEST_COMMAND).isBefore(now)
        || (command.host().equals(Processes.thisHost())
            && ProcessHandle.of(command.pid()).isEmpty());
  }

  private Path folder() {
    return layout.state("holding");
  }
}
