package org.textspool.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.textspool.message.OptOut;
import org.textspool.message.Reply;
import org.textspool.store.ReplyTable;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs of {@code opt-out} for the replies that may be a STOP. */
final class PossibleStops {
  private PossibleStops() {}

  @Command(name = "review", description = "List the replies that may be a STOP, newest first.")
  static final class Review extends OptOutCommand.Verb {
    @Mixin PageOptions paging = new PageOptions();

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {

      ReplyTable.Found found = invocation.useCases().repliesToRead().undecided(paging.page());
      invocation.show(found, () -> print(found, invocation.times(), invocation.console()));
      return Exit.OK;
    }

    private static void print(ReplyTable.Found found, Times times, Console console) {
      List<List<String>> rows = new ArrayList<>(List.of(List.of("ID", "RECEIVED", "FROM", "TEXT")));
      for (Reply reply : found.replies()) {
        rows.add(
            List.of(
                reply.id(),
                times.of(reply.receivedAt()),
                reply.from(),
                Words.orDash(reply.text())));
      }
      console.table(rows);
      console.say(
          found.total() == 0
              ? "No reply waits for a decision."
              : "%d of %d. Decide with 'opt-out confirm ID' or 'opt-out dismiss ID'."
                  .formatted(found.replies().size(), found.total()));
    }
  }

  @Command(
      name = "confirm",
      description = "Decide that a reply was a STOP, and opt its sender out.")
  static final class Confirm extends OptOutCommand.Verb {
    @Parameters(paramLabel = "ID", description = "The reply, as 'review' lists it.")
    String id = "";

    @Option(
        names = "--number",
        paramLabel = "NUMBER",
        description = "Whom it came from, if its sender is unclear.")
    String number = "";

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      OptOut added = invocation.useCases().optOuts().confirm(id, number, invocation.user());
      invocation.say(added, added.number() + " is opted out.");
      return Exit.OK;
    }
  }

  @Command(name = "dismiss", description = "Decide that a reply needs no change to the list.")
  static final class Dismiss extends OptOutCommand.Verb {
    @Parameters(paramLabel = "ID", description = "The reply, as 'review' lists it.")
    String id = "";

    @Override
    int run(Invocation invocation) throws IOException {
      invocation.say(invocation.useCases().optOuts().dismiss(id), "Dismissed " + id + ".");
      return Exit.OK;
    }
  }
}
