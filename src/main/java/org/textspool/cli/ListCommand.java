package org.textspool.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import org.textspool.app.Selection;
import org.textspool.app.Views;
import org.textspool.spool.MessageState;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "List messages, and why they have not gone.")
final class ListCommand extends Subcommand.OnQueue {
  @Mixin SelectionOptions chosen = new SelectionOptions(EnumSet.allOf(MessageState.class));

  @Option(names = "--sent", description = "Those that were sent, from the history.")
  boolean sent;

  @Option(names = "--events", description = "Every attempt and outcome, from the history.")
  boolean events;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.Limit.class,
      description = "How many to show; 0 for all. Default: 100.")
  int limit = 100;

  @Mixin CommandSpec quiet = SettingFlags.quietHours();

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    Selection selection =
        sent || events
            ? chosen.selection(sent ? Selection.SENT : Selection.EVENTS)
            : chosen.selection();
    Times times = invocation.times();
    Views.Found found = invocation.queue().list(selection, limit);
    invocation.show(found, () -> print(found, times, invocation.console()));
    return Exit.OK;
  }

  private void print(Views.Found found, Times times, Console console) {
    if (found.total() == 0) {
      console.say("None.");
      return;
    }
    console.table(
        found.messages() == null
            ? Tables.events(requireNonNull(found.events()), times)
            : Tables.messages(found.messages(), Instant.now(), times));
    if (found.total() > limit) {
      console.say("%d of %d; --limit 0 shows all.".formatted(limit, found.total()));
    }
  }
}
