package org.textspool.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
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
  @Mixin SelectionOptions chosen = new SelectionOptions(EnumSet.allOf(MessageState.class));

  @Option(names = "--sent", description = "Those that were sent, from the history.")
  boolean sent;

  @Option(names = "--events", description = "Every attempt and outcome, from the history.")
  boolean events;

  @Option(names = "--delivered", description = "Those that a receipt says arrived.")
  boolean delivered;

  @Option(names = "--undelivered", description = "Those that a receipt says did not.")
  boolean undelivered;

  @Option(names = "--duplicate", description = "Those that were kept back as duplicates.")
  boolean duplicate;

  @Option(names = "--by-reason", description = "Count them by reason.")
  boolean byReason;

  @Mixin PageOptions paging = new PageOptions();
  @Mixin CommandSpec quiet = SettingFlags.quietHours();

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    Selection selection =
        chosen.selection(
            Stream.of(
                    Outcomes.SENT,
                    Outcomes.DELIVERED,
                    Outcomes.UNDELIVERED,
                    Outcomes.DUPLICATE,
                    Selection.EVENTS)
                .filter(invocation::has)
                .filter(state -> !(sent && state.equals(Selection.EVENTS)))
                .toArray(String[]::new));
    Times times = invocation.times();
    SearchService search = invocation.useCases().search();
    if (byReason) {
      Views.Grouped grouped = search.reasons(selection);
      invocation.show(grouped, () -> print(grouped, times, invocation.console()));
    } else {
      Views.Found found = search.list(selection, paging.page());
      invocation.show(found, () -> print(found, times, invocation.console()));
    }
    return Exit.OK;
  }

  private static void print(Views.Grouped grouped, Times times, Console console) {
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
