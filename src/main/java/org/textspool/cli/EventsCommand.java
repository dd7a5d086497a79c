package org.textspool.cli;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.search.EventStream;
import org.textspool.settings.Keys;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "Print the history as JSON Lines, oldest first.")
final class EventsCommand extends Subcommand.OnQueue {
  private static final long PAUSE_MILLIS = 250;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this time on, such as 2h or 2026-12-01.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Up to this time. A day means its start.")
  @Nullable String until;

  @Option(names = "--follow", description = "Go on to print each event as it happens.")
  boolean follow;

  @Mixin TeamOption team = new TeamOption();

  @Mixin CommandSpec zone = SettingFlags.of(List.of(Keys.TIME_ZONE));

  @Override
  int run(Invocation invocation) throws IOException, BadInputException, InterruptedException {

    EventStream stream = invocation.useCases().events(invocation.options(Set.of("since", "until")));
    Console console = invocation.console();
    while (!console.out().checkError()) {
      boolean last = !follow || Instant.now().isAfter(stream.until());
      List<String> lines = stream.next();
      lines.forEach(console::say);
      if (lines.isEmpty() && last) {
        return Exit.OK;
      } else if (lines.isEmpty()) {
        Thread.sleep(PAUSE_MILLIS);
      }
    }
    return Exit.FAILED;
  }
}
