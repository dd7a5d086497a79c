package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import org.textspool.app.JobControl;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueStore;
import picocli.CommandLine.Command;

@Command(description = "End the run on a queue, once its requests in flight have finished.")
final class StopCommand extends Subcommand.OnQueue {
  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    try (QueueStore store = invocation.wiring().store()) {
      List<LockOwner> stopped = JobControl.stopOwners(store);
      invocation.answer(
          object -> object.write("stopped", stopped.size()),
          () -> print(stopped, invocation.console()));
      return Exit.OK;
    }
  }

  private static void print(List<LockOwner> stopped, Console console) {
    stopped.forEach(owner -> console.say("Stopped " + owner.describe() + "."));
    if (stopped.isEmpty()) {
      console.say("Nothing is draining this queue.");
    }
  }
}
