package org.textspool.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.textspool.app.SearchService;
import org.textspool.app.Selection;
import org.textspool.app.Views;
import org.textspool.search.MessageState;
import org.textspool.search.Outcomes;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "List messages, and why they have not gone.")
final class ListCommand extends Subcommand.OnQueue {
  @Mixin
  SelectionOptions chosen =
      new SelectionOptions(MessageState.all())
          .with(Outcomes.SENT, "Those that were sent, from the history.")
          .with(Selection.EVENTS, "Every attempt and outcome, from the history.")
          .with(Outcomes.DELIVERED, "Those that a receipt says arrived.")
          .with(Outcomes.UNDELIVERED, "Those that a receipt says did not.")
          .with(Outcomes.DUPLICATE, "Those that were kept back as duplicates.");

  @Option(names = "--by-reason", description = "Count them by reason.")
  boolean byReason;

  @Mixin PageOptions paging = new PageOptions();
  @Mixin CommandSpec quiet = SettingFlags.quietHours();

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    Selection selection = chosen.selection(invocation);

    Times times = invocation.times();
    SearchService search = invocation.useCases().search();
    if (byReason) {
      Views.Grouped grouped = search.reasons(selection);
      invocation.show(grouped, () -> print(grouped, invocation.console()));
    } else {
      Views.Found found = search.list(selection, paging.page());
      invocation.show(found, () -> print(found, times, invocation.console()));
    }
    return Exit.OK;
  }

  private static void print(Views.Grouped grouped, Console console) {
    if (grouped.reasons().isEmpty()) {
      console.say("None.");
    } else {
      console.table(Tables.reasons(grouped.reasons()));
    }
  }

  private static void print(Views.Found found, Times times, Console console) {
    List<List<String>> rows =
        found.messages() == null
            ? Tables.events(requireNonNull(found.events()), times)
            : Tables.messages(found.messages(), Instant.now(), times);
    int shown = rows.size() - 1;
    if (shown > 0) {
      console.table(rows);
    } else if (found.total() == 0) {
      console.say(
          found.inHistory() == null
              ? "None."
              : "None. The history has a match: see 'textspool find', or list --events.");
    }
    if (found.total() > shown) {
      console.say(
          "%d of %d; --limit 0 shows all%s."
              .formatted(
                  shown,
                  found.total(),
                  found.next() == null ? "" : ", and --offset " + found.next() + " the next"));
    }
  }
}
