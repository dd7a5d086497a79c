package org.textspool.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.textspool.routing.GatewayPlan;
import org.textspool.search.Heartbeats;
import org.textspool.search.QueueCounts;
import org.textspool.search.Reasons;
import org.textspool.search.Status;
import org.textspool.store.GatewayStatus;
import org.textspool.util.Times;

/** A status as rows for a person. */
record StatusTable(Status status, Times times) {
  List<List<String>> rows() {
    QueueCounts counts = status.counts();
    Heartbeats heartbeats = status.heartbeats();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Queue", status.queue().toString()));
    rows.add(List.of("State", status.diagnosis(times)));
    rows.add(List.of("Messages", join(counts.byState(), "%2$d %1$s", ", ")));
    rows.add(List.of("Age of unsent", join(counts.byAge(), "%s: %d", "  ")));
    if (heartbeats.nodes().isEmpty()) {
      rows.add(List.of("Drained by", "nobody"));
    }
    for (Heartbeats.Node node : heartbeats.nodes()) {
      rows.add(List.of("Drained by", describe(node)));
      node.status().gateways().forEach(gateway -> rows.add(List.of("Pace", pace(gateway))));
    }
    heartbeats.gateways().forEach(gateway -> rows.add(List.of("Gateway", describe(gateway))));
    heartbeats
        .counters()
        .unmatchedReceipts()
        .forEach(
            (gateway, count) ->
                rows.add(
                    List.of(
                        "Receipts",
                        prefix(gateway) + count + " unmatched: their ids fit no one message")));
    status.hooks().forEach(hook -> rows.add(List.of("Hook", hook.describe(times))));
    heartbeats
        .counters()
        .describePossibleStops()
        .ifPresent(chore -> rows.add(List.of("Replies", chore)));
    Instant success = heartbeats.counters().lastSuccess();
    rows.add(List.of("Last success", success == null ? "never" : relative(success)));
    Instant due = counts.nextDue();
    if (due != null) {
      rows.add(List.of("Next due", times.of(due) + ", " + relative(due)));
    }
    for (Reasons.Reason reason : counts.commonestReasons()) {
      rows.add(List.of("Reason", reason.count() + " " + reason.state() + ": " + reason.reason()));
    }
    return rows;
  }

  private String describe(Heartbeats.Node node) {
    Instant stalled = node.stalledSince();
    return node.owner().describe(times)
        + ", "
        + node.status().sent()
        + " sent"
        + (stalled == null ? "" : "; stalled since " + times.of(stalled));
  }

  private String describe(Heartbeats.GatewayState gateway) {
    Instant seen = gateway.lastSeen();
    String when =
        status.heartbeats().isLive()
            ? ""
            : " (as last seen" + (seen == null ? "" : ", " + relative(seen)) + ")";
    return prefix(gateway.name())
        + (gateway.downSince() == null
            ? "up"
                + (gateway.upSince() == null ? "" : " since " + times.of(gateway.upSince()))
                + when
            : "down since " + times.of(gateway.downSince()) + when + ": " + gateway.reason());
  }

  private String pace(GatewayStatus gateway) {
    Double rate = gateway.pace().perSecond();
    Instant next = gateway.quietUntil();
    return prefix(gateway.name())
        + (rate == null ? "" : new BigDecimal(rate, new MathContext(3)).toPlainString() + "/s, ")
        + gateway.pace().concurrency()
        + " at once: "
        + gateway.pace().why()
        + (next != null && next.isAfter(status.heartbeats().time().plusSeconds(1))
            ? "; next request " + relative(next)
            : "");
  }

  private String relative(Instant moment) {
    return Words.relative(moment, status.heartbeats().time());
  }

  private static String prefix(String gateway) {
    return gateway.equals(GatewayPlan.DEFAULT) ? "" : gateway + ": ";
  }

  private static String join(Map<String, Long> counts, String format, String separator) {
    return counts.entrySet().stream()
        .map(count -> format.formatted(count.getKey(), count.getValue()))
        .collect(Collectors.joining(separator));
  }
}
