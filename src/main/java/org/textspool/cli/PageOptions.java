package org.textspool.cli;

import org.textspool.search.Page;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Option;

/** The options that choose a part of a long answer. */
final class PageOptions {
  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.Limit.class,
      description = "How many to show; 0 for all. Default: 100.")
  int limit = 100;

  @Option(names = "--offset", paramLabel = "N", description = "How many to pass over first.")
  int offset;

  Page page() throws BadInputException {
    return Page.of(offset, limit);
  }
}
