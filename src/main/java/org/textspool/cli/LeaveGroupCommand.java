package org.textspool.cli;

import java.io.IOException;
import org.textspool.group.GroupStore;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueStore;
import picocli.CommandLine.Command;

@Command(description = "Move a group's queue back to a single machine.")
final class LeaveGroupCommand extends Subcommand.OnQueue {

  @Override
  int run(Invocation invocation) throws IOException {
    try (QueueStore store = invocation.wiring().store()) {
      if (!(store instanceof GroupStore group)) {
        throw new SettingsException("this queue is in no group");
      }
      try (JobStore jobs = JobStore.open(group)) {
        group.dissolve();
        jobs.dropTables();
      }
      invocation.answer(
          object -> object.write("left", group.id()),
          () ->
              invocation
                  .console()
                  .say("The queue has left its group. Run it without the database setting."));
      return Exit.OK;
    }
  }
}
