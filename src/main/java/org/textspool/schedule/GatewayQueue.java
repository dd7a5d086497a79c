package org.textspool.schedule;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.textspool.routing.Comparison;
import org.textspool.routing.Gateway;

/**
 * The due messages of one team that can use the same gateways. Within a priority, new messages and
 * retries take turns, so that neither starves the other.
 */
final class GatewayQueue implements Iterable<QueueEntry> {
  private final Key key;
  private final ShardedSet fresh;
  private final ShardedSet retries;
  private boolean retryIsNext = true;

  /** Choosing a probe means looking at every entry, so a choice is kept while it stands. */
  private final Map<Gateway, Probe> probes = new HashMap<>();

  /**
   * @param route empty for the messages that fail without a request
   * @param suspended for recipients that keep failing while others pass
   */
  record Key(List<Gateway> route, String team, boolean suspended) {}

  private record Probe(Comparison comparison, QueueEntry entry) {}

  GatewayQueue(Key key, int shards) {
    this.key = key;
    this.fresh = new ShardedSet(QueueEntry.OLDEST_FIRST, shards);
    this.retries = new ShardedSet(QueueEntry.SOONEST_FIRST, shards);
  }

  Key key() {
    return key;
  }

  void splitInto(int shards) {
    fresh.splitInto(shards);
    retries.splitInto(shards);
  }

  @Nullable QueueEntry head(int shard) {
    QueueEntry firstFresh = fresh.first();
    QueueEntry firstRetry = retries.first();
    if (firstFresh == null || firstRetry == null) {
      return size() == 0 ? null : headOf(firstFresh == null ? retries : fresh, shard);
    }
    int urgency = firstRetry.priority().compareTo(firstFresh.priority());
    return headOf(urgency < 0 || (urgency == 0 && retryIsNext) ? retries : fresh, shard);
  }

  /** Under a rate, messages go one by one, and each that is passed over waits a whole gap more. */
  private @Nullable QueueEntry headOf(ShardedSet set, int shard) {
    return !key.route().isEmpty() && key.route().get(0).isPaced()
        ? set.first()
        : set.firstFor(shard);
  }

  /** The message that will tell most about the gateway's failures. The queue is not empty. */
  QueueEntry probeFor(Gateway gateway, Comparison comparison) {
    Probe probe = probes.get(gateway);
    if (probe == null
        || !probe.comparison().isSameStage(comparison)
        || !setOf(probe.entry()).contains(probe.entry())) {
      probe = new Probe(comparison, comparison.choose(this, QueueEntry::traits));
      probes.put(gateway, probe);
    }
    return probe.entry();
  }

  void add(QueueEntry entry) {
    setOf(entry).add(entry);
    probes.clear();
  }

  boolean remove(QueueEntry entry) {
    boolean removed = setOf(entry).remove(entry);
    retryIsNext = removed ? !entry.row().past().wasTried() : retryIsNext;
    return removed;
  }

  int size() {
    return fresh.size() + retries.size();
  }

  /** The most urgent first, and new messages before retries. */
  @Override
  public Iterator<QueueEntry> iterator() {
    return Stream.of(fresh, retries)
        .flatMap(set -> StreamSupport.stream(set.spliterator(), false))
        .sorted(Comparator.comparing(QueueEntry::priority))
        .iterator();
  }

  private ShardedSet setOf(QueueEntry entry) {
    return entry.row().past().wasTried() ? retries : fresh;
  }
}
