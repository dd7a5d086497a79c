package org.textspool.cli;

import java.io.IOException;
import org.textspool.group.GroupStore;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueStore;

/** {@code leave-group}. */
final class LeaveGroupCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.onQueue("leave-group", "Move a group's queue back to a single machine.");
  }

  @Override
  public int run(Invocation call) throws IOException {
    try (QueueStore store = call.wiring().store()) {
      if (!(store instanceof GroupStore group)) {
        throw new SettingsException("this queue is in no group");
      }
      try (JobStore jobs = JobStore.open(group)) {
        group.dissolve();
        jobs.dropTables();
      }
      call.answer(
          json -> json.write("left", group.id()),
          () ->
              call.console()
                  .say("The queue has left its group. Run it without the database setting."));
      return Exit.OK;
    }
  }
}
