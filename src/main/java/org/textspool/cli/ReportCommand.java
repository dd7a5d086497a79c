package org.textspool.cli;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.app.SearchService;
import org.textspool.search.UsageReport;
import org.textspool.settings.Keys;
import org.textspool.settings.SettingsException;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "Count messages and segments by outcome, as for a bill.")
final class ReportCommand extends Subcommand.OnQueue {
  @Option(
      names = "--month",
      paramLabel = "YYYY-MM",
      description = "In time-zone. Default: this month.")
  @Nullable String month;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this time on, such as 2026-12-01 or 7d.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Up to this time. A day means its start.")
  @Nullable String until;

  @Option(
      names = "--by",
      paramLabel = "day|gateway|team|country",
      description = "Give a row for each.")
  @Nullable String by;

  @Option(names = "--csv", description = "Print it for a spreadsheet.")
  boolean csv;

  @Mixin TeamOption team = new TeamOption();

  @Mixin CommandSpec zone = SettingFlags.of(List.of(Keys.TIME_ZONE));

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    if (csv && json) {
      throw new SettingsException("--csv and --json exclude each other: choose one");
    }

    Times times = invocation.times();
    UsageReport report =
        invocation.useCases().search().report(invocation.options(SearchService.REPORT_OPTIONS));
    if (csv) {
      invocation.console().out().print(report.toCsv());
    } else {
      invocation.show(report, () -> new ReportTable(report, times).print(invocation.console()));
    }
    return Exit.OK;
  }
}
