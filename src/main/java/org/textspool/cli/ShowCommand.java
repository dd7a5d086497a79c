package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import org.textspool.search.MessageView;
import org.textspool.search.Search;
import org.textspool.settings.Keys;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(description = "Show a message with its attempts, and the exchange with its recipient.")
final class ShowCommand extends Subcommand.OnQueue {
  @Parameters(paramLabel = "NAME", description = "Its file name or id.")
  String name = "";

  @Mixin TeamOption team = new TeamOption();

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  @Mixin CommandSpec quiet = SettingFlags.quietHours();

  @Override
  int run(Invocation invocation) throws IOException {
    Times times = invocation.times();
    Search.Timeline timeline = invocation.useCases().show(SelectionOptions.bareName(name));
    invocation.show(timeline, () -> print(timeline, times, invocation.console()));
    return Exit.OK;
  }

  private static void print(Search.Timeline timeline, Times times, Console console) {
    if (timeline.messages().isEmpty()) {
      console.table(List.of(List.of("state", timeline.state())));
      console.say("");
    }
    for (MessageView message : timeline.messages()) {
      console.table(Tables.members(message, times));
      console.say("");
    }
    if (timeline.events().isEmpty()) {
      console.say("The history has no attempt.");
    } else {
      console.table(Tables.events(timeline.events(), times));
    }
    Tables.print(timeline.conversation(), times, console);
  }
}
