package org.textspool.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.textspool.search.Search;
import org.textspool.settings.Keys;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(description = "Find messages in any state, past or present.")
final class FindCommand extends Subcommand.OnQueue {
  @Parameters(
      paramLabel = "QUERY",
      arity = "1..*",
      description = "A number in any spelling, an id, a file name, or a part of a ref.")
  List<String> words = new ArrayList<>();

  @Mixin PageOptions paging = new PageOptions();
  @Mixin TeamOption team = new TeamOption();

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    Times times = invocation.times();
    Search.Matches found =
        invocation.useCases().search().find(String.join(" ", words), paging.page());
    invocation.show(found, () -> print(found, times, invocation.console()));
    return Exit.OK;
  }

  private static void print(Search.Matches found, Times times, Console console) {
    if (found.messages().isEmpty()) {
      console.say("No message in the queue or its history has that number, id, file name or ref.");
    } else {
      console.table(Tables.found(found.messages(), times));
    }
    if (found.next() != null) {
      console.say("There are more; --offset " + found.next() + " shows the next.");
    }
    Tables.print(found.conversation(), times, console);
  }
}
