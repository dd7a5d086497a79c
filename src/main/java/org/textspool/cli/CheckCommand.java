package org.textspool.cli;

import java.io.IOException;
import org.textspool.app.QueueCheck;
import picocli.CommandLine.Command;

@Command(description = "Verify the queue's database, and compare it with the files.")
final class CheckCommand extends Subcommand.OnQueue {
  @Override
  int run(Invocation invocation) throws IOException {
    QueueCheck.Result result = invocation.useCases().check();
    invocation.show(result, () -> print(result, invocation.console()));
    return result.ok() ? Exit.OK : Exit.FAILED;
  }

  private static void print(QueueCheck.Result result, Console console) {
    result.problems().forEach(console::say);
    result.notices().forEach(each -> console.say("Note: " + each));
    if (result.ok()) {
      console.say("All is well.");
    }
  }
}
