package org.textspool.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.textspool.app.OptOutService;
import org.textspool.message.OptOut;
import org.textspool.settings.Keys;
import org.textspool.store.OptOutTable;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Keep textspool's own opt-out list, and decide on possible STOPs.",
    subcommands = {
      OptOutCommand.Add.class,
      OptOutCommand.Remove.class,
      OptOutCommand.ListAll.class,
      OptOutCommand.Import.class,
      PossibleStops.Review.class,
      PossibleStops.Confirm.class,
      PossibleStops.Dismiss.class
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
      OptOut added = invocation.useCases().optOuts().add(number, reason, invocation.user());
      invocation.say(added, added.number() + " is opted out.");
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
          invocation.useCases().optOuts().remove(number, invocation.user());
      invocation.say(gone, "Removed " + gone.removed() + ".");
      return Exit.OK;
    }
  }

  @Command(name = "list", description = "List the numbers, newest first, with when and why.")
  static final class ListAll extends Verb {
    private static final List<String> HEADINGS =
        List.of("NUMBER", "SINCE", "SOURCE", "BY", "REASON");

    @Parameters(arity = "0..1", paramLabel = "NUMBER", description = "A number, or part of one.")
    String query = "";

    @Mixin PageOptions paging = new PageOptions();

    @Option(names = "--all", description = "The whole list, by number, as 'import' takes it.")
    boolean all;

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      if (all) {
        if (!query.isEmpty()
            || Stream.of("--limit", "--offset").anyMatch(invocation.parsed()::hasMatchedOption)) {
          throw new BadInputException(
              "--all gives the whole list: leave out NUMBER, --limit and --offset");
        }
        printAll(invocation.useCases().optOutsToRead(), invocation.times(), invocation.console());
        return Exit.OK;
      }
      OptOutTable.Found found = invocation.useCases().optOutsToRead().list(query, paging.page());
      invocation.show(found, () -> print(found, invocation.times(), invocation.console()));
      return Exit.OK;
    }

    private void printAll(OptOutService list, Times times, Console console) throws IOException {
      if (json) {
        list.writeAll(console.out());
      } else {
        console.out().print(aligned(HEADINGS));
        list.listAll(
            some ->
                console
                    .out()
                    .print(
                        some.stream()
                            .map(one -> aligned(cells(one, times)))
                            .collect(Collectors.joining())));
      }
      // The stream keeps its failures to itself, and half a list must not pass for a backup.
      if (console.out().checkError()) {
        throw new IOException("the list could not be written to its end");
      }
    }

    private static void print(OptOutTable.Found found, Times times, Console console) {
      console.page(HEADINGS, found.optOuts().stream().map(one -> cells(one, times)), found.total());
    }

    private static List<String> cells(OptOut one, Times times) {
      return List.of(
          one.number(),
          times.of(one.since()),
          one.source(),
          one.by().isEmpty() ? "-" : one.by(),
          one.reason());
    }

    /** With widths that need no look at the other rows. */
    private static String aligned(List<String> cells) {
      return Printable.line("%-16s  %-25s  %-8s  %-12s  %s".formatted(cells.toArray()))
              .stripTrailing()
          + "\n";
    }
  }

  @Command(name = "import", description = "Add the numbers of a file, or none if a line is wrong.")
  static final class Import extends Verb {
    @Parameters(
        paramLabel = "FILE",
        description =
            "What 'list --all' printed, an opt-outs.jsonl, or a number on each line; - for standard"
                + " input.")
    Path file = Path.of("-");

    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        description = "For numbers that come without one.")
    String reason = "";

    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      OptOutService.Imported done =
          invocation
              .useCases()
              .optOuts()
              .addAll(readableTwice(invocation.console()), reason, invocation.user());
      invocation.say(
          done,
          "Added %d; %d were on the list already.".formatted(done.added(), done.alreadyListed()));
      return Exit.OK;
    }

    /** A pipe's bytes are kept in a file without a name, which no kill can leave behind. */
    private IOSupplier<InputStream> readableTwice(Console console)
        throws IOException, BadInputException {
      boolean piped = file.toString().equals("-");
      if (!piped && Files.isRegularFile(file)) {
        return () -> Files.newInputStream(file);
      } else if (!piped && (Files.notExists(file) || Files.isDirectory(file))) {
        throw new BadInputException(
            "there is no file " + BadInputException.quoted(file.toString()));
      }
      FileChannel kept =
          FileChannel.open(
              Files.createTempFile("textspool", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      try (InputStream pipe = piped ? console.in() : new FileInputStream(file.toFile())) {
        pipe.transferTo(Channels.newOutputStream(kept));
      }
      return () -> CloseShieldInputStream.wrap(Channels.newInputStream(kept.position(0)));
    }
  }
}
