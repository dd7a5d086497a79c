package org.textspool.cli;

import java.io.IOException;
import org.textspool.config.SettingsException;
import org.textspool.group.GroupSpool;
import org.textspool.spool.Spool;

/** {@code leave-group}. */
final class LeaveGroupCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.onQueue("leave-group", "Move a group's queue back to a single machine.");
  }

  @Override
  public int run(Call call) throws IOException {
    try (Spool spool = call.wiring().spool()) {
      if (!(spool instanceof GroupSpool group)) {
        throw new SettingsException("this queue is in no group");
      }
      try (JobStore store = JobStore.open(group)) {
        group.dissolve();
        store.dropTables();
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
