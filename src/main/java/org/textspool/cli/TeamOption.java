package org.textspool.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Has a command see only one team, as that team's users do. {@link Invocation} reads it. */
final class TeamOption {
  @Option(names = "--team", paramLabel = "NAME", description = "Only what belongs to this team.")
  @Nullable String team;
}
