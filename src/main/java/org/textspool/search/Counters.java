package org.textspool.search;

import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.store.ReplyTable;
import org.textspool.store.Transaction;

/**
 * How many events of each kind there have ever been. They are counted in the write that records
 * them.
 *
 * @param possibleStops the replies that wait for a person to say whether they are a STOP
 */
public record Counters(List<Count> all, long possibleStops) {
  /** The gateway is empty for an event that involved none. */
  public record Count(String kind, String gateway, long total, Instant latest) {}

  public static Counters read(Transaction tx) throws IOException {
    return new Counters(
        tx.query(
            "SELECT kind, gateway, sum(total) AS total, max(latest) AS latest FROM counter GROUP BY"
                + " kind, gateway UNION ALL SELECT 'unmatched', gateway, count(*), max(time) FROM"
                + " receipt WHERE matched = 0 GROUP BY gateway",
            row ->
                new Count(
                    row.text("kind"),
                    row.text("gateway"),
                    row.number("total"),
                    row.time("latest"))),
        new ReplyTable(tx).countUndecided());
  }

  /** Empty if there are none. */
  public Optional<String> describePossibleStops() {
    return possibleStops == 0
        ? Optional.empty()
        : Optional.of(
            possibleStops
                + (possibleStops == 1 ? " possible STOP waits" : " possible STOPs wait")
                + " for a person: see 'textspool opt-out review'");
  }

  /** By gateway, those of the receipts that are still kept whose message is unknown. */
  public Map<String, Long> unmatchedReceipts() {
    return all.stream()
        .filter(count -> count.kind().equals("unmatched"))
        .collect(Collectors.toMap(Count::gateway, Count::total, Long::sum, TreeMap::new));
  }

  public long sent() {
    return of(Event.SENT).mapToLong(Count::total).sum();
  }

  public @Nullable Instant lastSuccess() {
    return of(Event.SENT).map(Count::latest).max(Comparator.naturalOrder()).orElse(null);
  }

  /** The epoch if there has been none. */
  Instant latest(Event kind, String gateway) {
    return of(kind)
        .filter(count -> count.gateway().equals(gateway))
        .map(Count::latest)
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  /** A gateway's requests, by the history's word for their outcome. */
  Map<String, Long> attemptsAt(String gateway) {
    Map<String, Long> attempts = new TreeMap<>();
    EnumSet.range(Event.SENT, Event.DENIED).stream()
        .flatMap(this::of)
        .filter(count -> count.gateway().equals(gateway))
        .forEach(count -> attempts.put(count.kind(), count.total()));
    return attempts;
  }

  private Stream<Count> of(Event kind) {
    return all.stream().filter(count -> count.kind().equals(kind.label()));
  }
}
