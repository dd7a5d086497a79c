package org.textspool.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.textspool.app.BackupService;
import org.textspool.settings.Keys;
import org.textspool.spool.BackupFile;
import org.textspool.util.BadInputException;
import org.textspool.util.Durations;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(description = "Write the queue and its database to one archive, also during a run.")
final class BackupCommand extends Subcommand.OnQueue {
  @Parameters(paramLabel = "FILE", description = "The archive. An earlier backup is replaced.")
  Path file = Path.of("");

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    BackupService.Taken taken = invocation.useCases().backups().backUp(file);
    for (String left : taken.unreadable()) {
      invocation.console().warn(left + " was left out, since this user cannot read it");
    }
    invocation.say(taken, "The queue as of %s is in %s.".formatted(taken.takenAt(), taken.file()));
    return taken.unreadable().isEmpty() ? Exit.OK : Exit.FAILED;
  }

  @Command(description = "Restore a backup into an empty folder. The queue starts paused.")
  static final class Restore extends Subcommand.OnQueue {
    @Parameters(paramLabel = "FILE", description = "An archive that backup wrote.")
    Path file = Path.of("");

    @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

    @Override
    int run(Invocation invocation) throws IOException {
      BackupFile backup = BackupFile.verified(file);
      invocation.wiring().createFolder();
      BackupService.Restored done = invocation.useCases().backups().restore(backup);
      invocation.say(
          done,
          ("The backup of %s is restored, and is %s old. STOPs that came later are missing. The"
                  + " queue is paused until 'textspool resume', with %s held as in doubt and %d"
                  + " scheduled for later.")
              .formatted(
                  done.takenAt(),
                  Durations.format(Duration.ofSeconds(done.ageSeconds())),
                  Words.count(done.held(), "message"),
                  done.scheduled()));
      return Exit.OK;
    }
  }
}
