package org.textspool.cli;

import java.io.IOException;
import org.textspool.format.BadMessageException;

/** One subcommand. */
interface Command {
  Usage usage();

  /** Returns the exit code. */
  int run(Call call) throws IOException, BadMessageException, InterruptedException;
}
