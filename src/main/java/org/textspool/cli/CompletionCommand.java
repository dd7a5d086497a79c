package org.textspool.cli;

import picocli.AutoComplete;

/** {@code completion}. */
final class CompletionCommand implements Command {
  @Override
  public Usage usage() {
    return new Usage("completion", "Print a completion script for bash and zsh.")
        .footer("Load it with: source <(textspool completion)");
  }

  @Override
  public int run(Invocation call) {
    call.console()
        .out()
        .print(AutoComplete.bash("textspool", call.parsed().commandSpec().root().commandLine()));
    return Exit.OK;
  }
}
