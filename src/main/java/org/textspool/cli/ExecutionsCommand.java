package org.textspool.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.textspool.app.JobControl;
import org.textspool.job.Execution;
import org.textspool.settings.Keys;
import org.textspool.util.Times;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "List the job's executions, newest first.")
final class ExecutionsCommand extends Subcommand.OnQueue {
  private static final int MOST = 100_000;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.Limit.class,
      description = "How many; 0 for all. Default: 20.")
  int limit = 20;

  @Mixin CommandSpec zone = SettingFlags.of(List.of(Keys.TIME_ZONE));

  @Override
  int run(Invocation invocation) throws IOException {
    Times times = invocation.times();
    try (JobStore jobs = JobStore.open(invocation.wiring())) {
      List<Execution> newest =
          new JobControl(jobs.executions(), invocation.wiring().owners())
              .newest(Math.min(limit, MOST));
      invocation.answer(
          object -> Execution.writeAll(object, newest),
          () -> print(newest, times, invocation.console()));
      return Exit.OK;
    }
  }

  private static void print(List<Execution> executions, Times times, Console console) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "ID",
            "INSTANCE",
            "STATUS",
            "STARTED",
            "SENT",
            "DEFERRED",
            "FAILED",
            "HELD",
            "IN DOUBT",
            ""));
    for (Execution execution : executions) {
      var counts = execution.report().counts();
      // A zero that only stands for no counts would be read as a fact.
      boolean counted = execution.ended() != null || execution.countsAsOf() != null;
      String mark = execution.countsAsOf() == null ? "" : "+";
      List<String> row =
          new ArrayList<>(
              List.of(
                  String.valueOf(execution.id()),
                  String.valueOf(execution.instance()),
                  execution.status().name(),
                  Words.time(execution.started(), times)));
      LongStream.of(
              counts.sent(), counts.deferred(), counts.failed(), counts.held(), counts.inDoubt())
          .forEach(count -> row.add(counted ? count + mark : "-"));
      row.add(requireNonNullElse(execution.report().problem(), ""));
      rows.add(row);
    }
    console.table(rows);
  }
}
