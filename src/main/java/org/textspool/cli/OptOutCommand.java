package org.textspool.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.textspool.app.OptOutService;
import org.textspool.settings.Keys;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Add, remove or list the numbers on textspool's own opt-out list.",
    subcommands = {
      OptOutCommand.Add.class,
      OptOutCommand.Remove.class,
      OptOutCommand.ListAll.class
    })
final class OptOutCommand extends CommandGroup {

  /** With the settings for reading a number and writing a time. */
  abstract static class Verb extends Subcommand.OnQueue {
    @Mixin
    CommandSpec reading = SettingFlags.of(List.of(Keys.REGION, Keys.NUMBER_CHECK, Keys.TIME_ZONE));
  }

  @Command(name = "add", description = "Send nothing more to a number. No START lifts this.")
  static final class Add extends Verb {
    @Parameters(paramLabel = "NUMBER", description = "The number, in any spelling.")
    String number = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the record.")
    String reason = "";

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      OptOutService.OptOut added =
          invocation.queue().optOuts().add(number, reason, System.getProperty("user.name"));
      invocation.show(added, () -> invocation.console().say(added.number() + " is opted out."));
      return Exit.OK;
    }
  }

  @Command(name = "remove", description = "Take a number off the list, whoever put it there.")
  static final class Remove extends Verb {
    @Parameters(paramLabel = "NUMBER", description = "The number, in any spelling.")
    String number = "";

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      OptOutService.Removed gone =
          invocation.queue().optOuts().remove(number, System.getProperty("user.name"));
      invocation.show(gone, () -> invocation.console().say("Removed " + gone.removed() + "."));
      return Exit.OK;
    }
  }

  @Command(name = "list", description = "List the numbers, newest first, with when and why.")
  static final class ListAll extends Verb {
    @Parameters(arity = "0..1", paramLabel = "NUMBER", description = "A number, or part of one.")
    String query = "";

    @Mixin PageOptions paging = new PageOptions();

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      OptOutService.Found found = invocation.queue().optOuts().list(query, paging.page());
      invocation.show(found, () -> print(found, invocation.times(), invocation.console()));
      return Exit.OK;
    }

    private static void print(OptOutService.Found found, Times times, Console console) {
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("NUMBER", "SINCE", "SOURCE", "BY", "REASON"));
      for (OptOutService.OptOut one : found.optOuts()) {
        rows.add(
            List.of(one.number(), times.of(one.since()), one.source(), one.by(), one.reason()));
      }
      console.table(rows);
      if (found.optOuts().size() < found.total()) {
        console.say(
            "%d of %d; --limit and --offset show others."
                .formatted(found.optOuts().size(), found.total()));
      }
    }
  }
}
