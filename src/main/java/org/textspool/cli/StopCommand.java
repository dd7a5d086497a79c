package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.textspool.message.LockOwner;
import org.textspool.settings.Keys;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

@Command(description = "End the run on a queue, once its requests in flight have finished.")
final class StopCommand extends Subcommand.OnQueue {
  @Mixin CommandSpec zone = SettingFlags.of(List.of(Keys.TIME_ZONE));

  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    Times times = invocation.times();
    List<LockOwner> stopped = invocation.wiring().owners().stopAll();
    invocation.show(
        Map.of("stopped", stopped.size()), () -> print(stopped, times, invocation.console()));
    return Exit.OK;
  }

  private static void print(List<LockOwner> stopped, Times times, Console console) {
    stopped.forEach(owner -> console.say("Stopped " + owner.describe(times) + "."));
    if (stopped.isEmpty()) {
      console.say("Nothing is draining this queue.");
    }
  }
}
