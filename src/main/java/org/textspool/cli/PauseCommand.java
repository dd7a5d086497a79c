package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.app.PauseService;
import org.textspool.settings.Keys;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** What {@code pause} and {@code resume} share. */
abstract class PauseCommand extends Subcommand.OnQueue {
  @Option(names = "--gateway", paramLabel = "NAME", description = "Only this gateway's messages.")
  @Nullable String gateway;

  @Option(names = "--team", paramLabel = "NAME", description = "Only this team's messages.")
  @Nullable String team;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for status and for hooks.")
  String reason = "";

  @Mixin CommandSpec zone = SettingFlags.of(List.of(Keys.TIME_ZONE));

  PauseService.Order order(Invocation invocation) {
    return new PauseService.Order(gateway, team, reason, invocation.user(), false);
  }

  static int tell(PauseService.Result result, String headline, Times times, Invocation invocation) {
    Console console = invocation.console();
    invocation.show(
        result,
        () -> {
          console.say(headline);
          result.paused().forEach(pause -> console.say("In force: " + pause.describe(times)));
        });
    return Exit.OK;
  }

  @Command(description = "Send nothing more until 'resume'. Messages are still taken in.")
  static final class Begin extends PauseCommand {
    @Override
    int run(Invocation invocation) throws IOException, BadInputException, InterruptedException {
      Times times = invocation.times();
      PauseService.Result result = invocation.useCases().pauses().pause(order(invocation));
      String headline =
          result.inFlight() == 0
              ? "Paused."
              : "Paused. Still unanswered: "
                  + Words.count(result.inFlight(), "request")
                  + " from before.";
      return tell(result, headline, times, invocation);
    }
  }

  @Command(description = "End the pause that has the same --gateway and --team.")
  static final class End extends PauseCommand {
    @Override
    int run(Invocation invocation) throws IOException, BadInputException {
      Times times = invocation.times();
      PauseService.Result result = invocation.useCases().pauses().resume(order(invocation));
      return tell(
          result, result.changed() ? "Resumed." : "There was no such pause.", times, invocation);
    }
  }
}
