package org.textspool.cli;

import java.io.IOException;
import org.textspool.settings.ServerKeys;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

@Command(description = "Send as a watcher does, and offer the API and the page over HTTP.")
final class ServeCommand extends Subcommand.Sending {
  @Mixin CommandSpec server = SettingFlags.of(ServerKeys.ALL);

  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    return new Server(invocation, address -> {}).run(invocation.given());
  }
}
