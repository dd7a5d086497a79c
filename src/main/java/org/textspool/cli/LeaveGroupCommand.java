package org.textspool.cli;

import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(description = "Move a group's queue back to a single machine.")
final class LeaveGroupCommand extends Subcommand.OnQueue {

  @Override
  int run(Invocation invocation) throws IOException {
    String left = invocation.wiring().leaveGroup();
    invocation.say(
        Map.of("left", left), "The queue has left its group. Run it without the database setting.");
    return Exit.OK;
  }
}
