package org.textspool.cli;

import picocli.CommandLine;

/** A command that only holds others. It runs when none of them was named, and shows its usage. */
abstract class CommandGroup extends Subcommand {
  @Override
  final int run(Invocation invocation) {
    invocation
        .parsed()
        .commandSpec()
        .commandLine()
        .usage(invocation.console().err(), CommandLine.Help.Ansi.OFF);
    return Exit.USAGE;
  }
}
