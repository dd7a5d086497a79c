package org.textspool.cli;

import java.io.IOException;
import org.textspool.util.BadInputException;

/** One subcommand. */
interface Command {
  Usage usage();

  /** Returns the exit code. */
  int run(Invocation call) throws IOException, BadInputException, InterruptedException;
}
