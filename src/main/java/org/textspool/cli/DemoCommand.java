package org.textspool.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import org.textspool.sandbox.Behaviour;
import org.textspool.sandbox.Sandbox;
import org.textspool.settings.ServerKeys;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The real job on a sample queue, against the sandbox. */
@Command(description = "Send a sample queue through the built-in sandbox gateway.")
final class DemoCommand extends Subcommand {
  private static final int MESSAGES = 15;
  private static final Map<Integer, String> ODD_NUMBERS =
      Map.of(4, Behaviour.UNKNOWN_NUMBER, 9, Behaviour.TROUBLED_NUMBER, 12, "+1202555");

  @Option(names = "--json", description = JSON_HELP)
  boolean json;

  @Option(
      names = "--serve",
      description = "Stay, with the page and the API, while more messages arrive.")
  boolean serve;

  @Mixin CommandSpec listen = SettingFlags.of(List.of(ServerKeys.LISTEN));

  @Override
  int run(Invocation invocation) throws IOException, BadInputException, InterruptedException {
    Path queue = Files.createTempDirectory("textspool-demo-");
    // No environment, so that a user's real gateway and credentials play no part.
    Invocation sealed =
        new Invocation(invocation.parsed(), Map.of(), invocation.console(), invocation.stores());
    if (serve) {
      return new ServedDemo(sealed, queue).run();
    }
    for (int i = 1; i <= MESSAGES; i++) {
      String to = ODD_NUMBERS.getOrDefault(i, "+1202555" + "01%02d".formatted(i));
      String text = "Your parcel is at locker " + i + ".";
      Files.writeString(
          queue.resolve("parcel-%02d.json".formatted(i)),
          JsonText.line(object -> object.write("to", to).write("text", text)));
    }
    Console console = invocation.console();
    try (Sandbox sandbox =
        new Sandbox(
            0, new Behaviour(Duration.ofMillis(120), null, 0, 0, 0, new Random()), line -> {})) {
      if (!json) {
        console.say(
            "Sending %d messages on 2 workers to the sandbox at %s"
                .formatted(MESSAGES, sandbox.url()));
        console.say("(1.7 is worker 1 with the seventh message)");
      }
      int code =
          new ForegroundRun(
                  sealed,
                  Map.of(
                      "queue",
                      queue.toString(),
                      "url",
                      sandbox.url(),
                      "workers",
                      "2",
                      "settle",
                      "0"))
              .drain(OptionalLong.empty());
      if (!json) {
        console.say("Try it: textspool list --queue " + queue);
      }
      return code == Exit.SOME_LEFT ? Exit.OK : code;
    }
  }
}
