package org.textspool.cli;

import java.io.IOException;
import org.textspool.search.Check;
import org.textspool.search.Prometheus;
import org.textspool.search.Status;
import org.textspool.search.StatusView;
import org.textspool.settings.Keys;
import org.textspool.settings.SettingsException;
import org.textspool.util.JsonText;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "Show how a queue is doing, and why.")
final class StatusCommand extends Subcommand.OnQueue {
  @Option(names = "--prometheus", description = "Print it in Prometheus' text format.")
  boolean prometheus;

  @Option(
      names = "--check",
      description =
          "Print one line, and exit 0 for ok, 1 for warning, 2 for critical or 3 for unknown.")
  boolean check;

  @Mixin TeamOption team = new TeamOption();

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);
  @Mixin CommandSpec quiet = SettingFlags.quietHours();

  @Override
  int run(Invocation invocation) throws IOException {
    Console console = invocation.console();
    if (check) {
      if (prometheus || team.team != null) {
        throw new SettingsException(
            "--check and --%s exclude each other: choose one"
                .formatted(prometheus ? "prometheus" : "team"));
      }
      return report(invocation.useCases().monitor().health(), json, console);
    }
    Times times = invocation.times();
    Status status = invocation.useCases().monitor().status();
    if (json) {
      console.say(JsonText.of(StatusView.of(status, null)));
    } else if (prometheus) {
      console.out().print(Prometheus.render(status));
    } else {
      console.table(new StatusTable(status, times).rows());
    }
    return Exit.OK;
  }

  /** Prints a check as Nagios reads it, and returns its exit code. */
  static int report(Check check, boolean json, Console console) {
    // Nagios takes what follows a bar for performance data, and a gateway's words may have one.
    console.say(
        json
            ? JsonText.of(check)
            : "TEXTSPOOL " + check.level() + " - " + check.summary().replace('|', '/'));
    return switch (check.level()) {
      case OK -> 0;
      case WARNING -> 1;
      case CRITICAL -> 2;
      case UNKNOWN -> 3;
    };
  }
}
