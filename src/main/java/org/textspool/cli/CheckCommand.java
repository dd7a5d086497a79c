package org.textspool.cli;

import java.io.IOException;
import org.textspool.app.QueueCheck;
import org.textspool.app.SetUpCheck;
import picocli.CommandLine.Command;

@Command(description = "Verify the queue and its set-up. Nothing is sent.")
final class CheckCommand extends Subcommand.OnQueue {
  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    QueueCheck.Result result =
        new SetUpCheck(invocation.wiring()).after(invocation.useCases().check());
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
