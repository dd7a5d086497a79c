package org.textspool.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = "Print a completion script for bash and zsh.",
    footer = {"", "Load it with: source <(textspool completion)"})
final class CompletionCommand extends Subcommand {
  @Override
  int run(Invocation invocation) {
    invocation.console().out().print(AutoComplete.bash("textspool", Parser.ofAllCommands()));
    return Exit.OK;
  }
}
