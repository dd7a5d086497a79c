package org.textspool.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.textspool.app.Wiring;
import org.textspool.delivery.GatewayPlan;
import org.textspool.index.Prometheus;
import org.textspool.index.QueueCounts;
import org.textspool.index.Status;
import org.textspool.settings.Keys;
import org.textspool.spool.GatewayStatus;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueStore;

/** {@code status}. */
final class StatusCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.onQueue("status", "Show how a queue is doing, and why.")
        .flag("prometheus", "Print it in Prometheus' text format.")
        .settings(Keys.READING);
  }

  @Override
  public int run(Invocation call) throws IOException {
    Wiring wiring = call.wiring();
    try (QueueStore store = wiring.store()) {
      Status status = Status.of(call.finder(wiring, store).survey());
      Console console = call.console();
      call.answer(
          status::writeTo,
          call.has("prometheus")
              ? () -> console.out().print(Prometheus.render(status))
              : () -> console.table(rows(status)));
      return Exit.OK;
    }
  }

  private static List<List<String>> rows(Status status) {
    QueueCounts census = status.census();
    Instant now = status.time();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Queue", status.queue().toString()));
    rows.add(List.of("State", status.diagnosis()));
    rows.add(
        List.of(
            "Messages",
            Arrays.stream(MessageState.values())
                .map(state -> census.count(state) + " " + state.label())
                .collect(Collectors.joining(", "))));
    rows.add(
        List.of(
            "Age of unsent",
            IntStream.rangeClosed(0, QueueCounts.AGES.size())
                .mapToObj(i -> QueueCounts.ageLabel(i) + ": " + census.aged(i))
                .collect(Collectors.joining("  "))));
    if (status.nodes().isEmpty()) {
      rows.add(List.of("Drained by", "nobody"));
    }
    for (Status.Node node : status.nodes()) {
      rows.add(
          List.of("Drained by", node.holder().describe() + ", " + node.pulse().sent() + " sent"));
      node.pulse().gateways().forEach(pace -> rows.add(List.of("Pace", describe(pace, now))));
    }
    Instant success = status.lastSuccess();
    rows.add(List.of("Last success", success == null ? "never" : Words.relative(success, now)));
    Instant due = census.nextDue();
    if (due != null) {
      rows.add(List.of("Next due", Words.time(due) + ", " + Words.relative(due, now)));
    }
    census
        .commonestReasons()
        .forEach(
            reason ->
                rows.add(
                    List.of(
                        "Reason",
                        reason.count() + " " + reason.state().label() + ": " + reason.text())));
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
