package org.textspool.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.textspool.index.Prometheus;
import org.textspool.index.QueueCounts;
import org.textspool.index.Status;
import org.textspool.index.StatusView;
import org.textspool.routing.GatewayPlan;
import org.textspool.settings.Keys;
import org.textspool.spool.GatewayStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "Show how a queue is doing, and why.")
final class StatusCommand extends Subcommand.OnQueue {
  @Option(names = "--prometheus", description = "Print it in Prometheus' text format.")
  boolean prometheus;

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  @Override
  int run(Invocation invocation) throws IOException {
    Status status = invocation.queue().status();
    Console console = invocation.console();
    invocation.show(
        StatusView.of(status, null),
        prometheus
            ? () -> console.out().print(Prometheus.render(status))
            : () -> console.table(rows(status)));
    return Exit.OK;
  }

  private static List<List<String>> rows(Status status) {
    QueueCounts counts = status.counts();
    Instant now = status.time();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Queue", status.queue().toString()));
    rows.add(List.of("State", status.diagnosis()));
    rows.add(
        List.of(
            "Messages",
            counts.byState().entrySet().stream()
                .map(state -> state.getValue() + " " + state.getKey())
                .collect(Collectors.joining(", "))));
    rows.add(
        List.of(
            "Age of unsent",
            counts.byAge().entrySet().stream()
                .map(age -> age.getKey() + ": " + age.getValue())
                .collect(Collectors.joining("  "))));
    if (status.nodes().isEmpty()) {
      rows.add(List.of("Drained by", "nobody"));
    }
    for (Status.Node node : status.nodes()) {
      rows.add(
          List.of("Drained by", node.owner().describe() + ", " + node.status().sent() + " sent"));
      node.status().gateways().forEach(pace -> rows.add(List.of("Pace", describe(pace, now))));
    }
    Instant success = status.lastSuccess();
    rows.add(List.of("Last success", success == null ? "never" : Words.relative(success, now)));
    Instant due = counts.nextDue();
    if (due != null) {
      rows.add(List.of("Next due", Words.time(due) + ", " + Words.relative(due, now)));
    }
    counts
        .commonestReasons()
        .forEach(
            reason ->
                rows.add(
                    List.of(
                        "Reason", reason.count() + " " + reason.state() + ": " + reason.reason())));
    return rows;
  }

  private static String describe(GatewayStatus pace, Instant now) {
    Double rate = pace.pace().perSecond();
    Instant quiet = pace.quietUntil();
    return (pace.name().equals(GatewayPlan.DEFAULT) ? "" : pace.name() + ": ")
        + (rate == null ? "" : new BigDecimal(rate, new MathContext(3)).toPlainString() + "/s, ")
        + pace.pace().concurrency()
        + " at once: "
        + pace.pace().why()
        + (quiet != null && quiet.isAfter(now.plusSeconds(1))
            ? "; next request " + Words.relative(quiet, now)
            : "");
  }
}
