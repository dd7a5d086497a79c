package org.textspool.cli;

import java.io.IOException;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Keys;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** What every command has. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
abstract class Subcommand {
  static final String JSON_HELP = "Print one JSON object, and nothing else.";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = Usage.ALL, help = true, hidden = true)
  boolean helpAll;

  /** Returns the exit code. */
  abstract int run(Invocation invocation)
      throws IOException, BadInputException, InterruptedException;

  boolean sends() {
    return false;
  }

  /** With the options that find a queue. */
  abstract static class OnQueue extends Subcommand {
    @Mixin CommandSpec place = SettingFlags.of(Keys.PLACE);

    @Option(names = "--json", description = JSON_HELP)
    boolean json;
  }

  /** With every setting of a run. */
  @Command(
      footer = {
        "",
        "Each setting is also a variable, as TEXTSPOOL_RETRY_FOR, and a property in the"
            + " --config file, as textspool.retry-for. Credentials come only from there:"
            + " TEXTSPOOL_USERNAME, TEXTSPOOL_PASSWORD, TEXTSPOOL_TOKEN."
      })
  abstract static class Sending extends OnQueue {
    @Mixin CommandSpec gateway = SettingFlags.of(GatewayKeys.unnamed());
    @Mixin CommandSpec sending = SettingFlags.of(Keys.RUN);
    @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

    @Option(
        names = "--verbose",
        description = "A line when each message starts and ends, however many there are.")
    boolean verbose;

    @Override
    boolean sends() {
      return true;
    }
  }
}
