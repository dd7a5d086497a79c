package org.textspool.cli;

import java.io.IOException;
import picocli.CommandLine.Command;

@Command(description = "Move a group's queue back to a single machine.")
final class LeaveGroupCommand extends Subcommand.OnQueue {

  @Override
  int run(Invocation invocation) throws IOException {
    String left = invocation.wiring().leaveGroup();
    invocation.answer(
        object -> object.write("left", left),
        () ->
            invocation
                .console()
                .say("The queue has left its group. Run it without the database setting."));
    return Exit.OK;
  }
}
