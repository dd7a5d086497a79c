package org.textspool.search;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.textspool.events.Event;
import org.textspool.search.Check.Level;
import org.textspool.store.Outages;
import org.textspool.store.Transaction;
import org.textspool.util.Times;

/**
 * What keeps messages from going although no gateway counts as down, and which outages have ended.
 */
record Delays(Transaction tx, Heartbeats heartbeats, Times times) {
  /** Longer than a gateway at work takes to answer, or to let the next request in. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Duration NEWS_FOR = Duration.ofHours(1);

  List<Finding> all() throws IOException {
    List<Finding> found = new ArrayList<>();
    for (Heartbeats.GatewayState gateway : heartbeats.gateways()) {
      if (gateway.up() && heartbeats.isLive()) {
        Optional<Finding> stuck = stuck(gateway.name());
        (stuck.isPresent() ? stuck : back(gateway.name())).ifPresent(found::add);
      }
    }
    dailyLimit().ifPresent(found::add);
    return found;
  }

  /** Requests are open, unanswered or throttled, and the gateway has taken none since. */
  private Optional<Finding> stuck(String gateway) throws IOException {
    Instant taken = heartbeats.counters().latest(Event.SENT, gateway);
    Instant throttled = heartbeats.counters().latest(Event.THROTTLED, gateway);
    Instant left =
        tx.first(
                "SELECT min(left_at) AS earliest FROM message WHERE ("
                    + MessageQueries.APART
                    + ") AND gateway = ? AND left_at > ? AND (state = 'sending' OR state || '' ="
                    + " 'waiting' AND result IN ('throttled', 'in-doubt'))",
                row -> Objects.requireNonNullElse(row.timeOrNull("earliest"), Instant.MAX),
                gateway,
                taken)
            .orElse(Instant.MAX);
    if (left.equals(Instant.MAX)) {
      return Optional.empty();
    }
    // A row has only its last attempt, so the history tells when the trouble began.
    Instant since =
        tx.first(
                "SELECT time FROM event WHERE time > ? AND time < ? AND gateway = ? AND kind IN"
                    + " ('throttled', 'in-doubt') ORDER BY time LIMIT 1",
                row -> row.time("time"),
                taken,
                left,
                gateway)
            .orElse(left);
    if (since.plus(PATIENCE).isAfter(heartbeats.time())) {
      return Optional.empty();
    }
    boolean throttling = !throttled.isBefore(since);
    return Optional.of(
        Finding.of(
                throttling ? "throttling" : "silent",
                Level.WARNING,
                "%s has %s since %s"
                    .formatted(
                        Finding.titleOf(gateway),
                        throttling ? "throttled every request" : "confirmed no request",
                        times.of(since)))
            .about(gateway, since, null));
  }

  private Optional<Finding> back(String gateway) throws IOException {
    return new Outages(tx)
        .endOf(gateway)
        .filter(end -> end.plus(NEWS_FOR).isAfter(heartbeats.time()))
        .map(
            end ->
                Finding.of(
                        "back",
                        Level.OK,
                        Finding.titleOf(gateway) + " is back since " + times.of(end))
                    .about(gateway, end, null));
  }

  private Optional<Finding> dailyLimit() throws IOException {
    Instant since = heartbeats.counters().lastSuccess();
    return tx.first(
        "SELECT kept_by, kept_until FROM message WHERE kept_by IS NOT NULL AND kept_by LIKE"
            + " '%daily-limit%' AND kept_until > ? LIMIT 1",
        row ->
            Finding.of(
                    "daily-limit",
                    Level.WARNING,
                    "messages are %s, until %s"
                        .formatted(row.text("kept_by"), times.of(row.time("kept_until"))))
                .about(null, since, row.text("kept_by")),
        heartbeats.time());
  }
}
