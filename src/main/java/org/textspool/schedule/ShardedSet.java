package org.textspool.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Entries in order, both as a whole and split by recipient into a shard for each worker. */
final class ShardedSet implements Iterable<QueueEntry> {
  private static final long MUCH_OLDER_NANOS = 1_000_000_000;

  private final Comparator<QueueEntry> order;
  private final NavigableSet<QueueEntry> all;
  private final List<NavigableSet<QueueEntry>> shards = new ArrayList<>();

  ShardedSet(Comparator<QueueEntry> withinPriority, int count) {
    order =
        (a, b) ->
            a.priority() == b.priority()
                ? withinPriority.compare(a, b)
                : a.priority().compareTo(b.priority());
    all = new TreeSet<>(order);
    splitInto(count);
  }

  void splitInto(int count) {
    shards.clear();
    for (int i = 0; i < count; i++) {
      shards.add(new TreeSet<>(order));
    }
    all.forEach(entry -> shardOf(entry).add(entry));
  }

  void add(QueueEntry entry) {
    all.add(entry);
    shardOf(entry).add(entry);
  }

  boolean remove(QueueEntry entry) {
    return all.remove(entry) && shardOf(entry).remove(entry);
  }

  boolean contains(QueueEntry entry) {
    return all.contains(entry);
  }

  int size() {
    return all.size();
  }

  @Nullable QueueEntry first() {
    return all.isEmpty() ? null : all.first();
  }

  /** The shard's own first, unless it has none, or another's is more urgent or much older. */
  QueueEntry firstFor(int shard) {
    QueueEntry first = all.first();
    QueueEntry own = shards.get(shard).isEmpty() ? first : shards.get(shard).first();
    boolean keepsUp =
        own.priority() == first.priority()
            && own.traits().queuedAt() - first.traits().queuedAt() < MUCH_OLDER_NANOS;
    return keepsUp ? own : first;
  }

  @Override
  public Iterator<QueueEntry> iterator() {
    return all.iterator();
  }

  private NavigableSet<QueueEntry> shardOf(QueueEntry entry) {

    return shards.get(Math.floorMod(entry.traits().recipient().hashCode(), shards.size()));
  }
}
