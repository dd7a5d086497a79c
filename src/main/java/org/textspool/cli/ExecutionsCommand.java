package org.textspool.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.textspool.delivery.Counts;
import org.textspool.job.Execution;
import org.textspool.spool.QueueStore;

/** {@code executions}. */
final class ExecutionsCommand implements Command {
  private static final int MOST = 100_000;

  @Override
  public Usage usage() {
    return Usage.onQueue("executions", "List the job's executions, newest first.")
        .option("limit", "N", "How many; 0 for all. Default: 20.");
  }

  @Override
  public int run(Invocation call) throws IOException {
    try (QueueStore store = call.wiring().store();
        JobStore jobs = JobStore.open(store)) {
      List<Execution> newest = jobs.executions().newest(Math.min(call.limit(20), MOST));
      call.answer(json -> Execution.writeAll(json, newest), () -> print(newest, call.console()));
      return Exit.OK;
    }
  }

  private static void print(List<Execution> executions, Console console) {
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
      Counts counts = execution.report().counts();
      // Counts are stored when an execution ends, and a zero here would be read as a fact.
      boolean counted = execution.ended() != null;
      List<String> row =
          new ArrayList<>(
              List.of(
                  String.valueOf(execution.id()),
                  String.valueOf(execution.instance()),
                  execution.status().name(),
                  Words.time(execution.started())));
      LongStream.of(
              counts.sent(), counts.deferred(), counts.failed(), counts.held(), counts.inDoubt())
          .forEach(count -> row.add(counted ? String.valueOf(count) : "-"));
      row.add(requireNonNullElse(execution.report().problem(), ""));
      rows.add(row);
    }
    console.table(rows);
  }
}
