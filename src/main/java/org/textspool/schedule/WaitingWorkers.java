package org.textspool.schedule;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The line of workers who wait for a message. Only the first looks for one, so a change wakes one
 * thread and not a thousand.
 *
 * <p>A worker that has put its message back for a retry still has a batch item open, and is
 * <em>owed</em> another. Such workers go first, so that every item read ends in one outcome.
 */
final class WaitingWorkers {
  private final Deque<Condition> line = new ArrayDeque<>();
  private final Set<Integer> owed = new HashSet<>();
  private final Set<Integer> beingRepaid = new HashSet<>();

  /** The signal is null for a worker who has only just come. */
  boolean mayLook(int shard, @Nullable Condition signal) {
    return (signal == null || signal.equals(line.peekFirst()))
        && (owed.isEmpty() || owed.contains(shard));
  }

  void join(int shard, Condition signal) {
    if (owed.contains(shard)) {
      line.addFirst(signal);
    } else {
      line.addLast(signal);
    }
  }

  void leave(Condition signal) {
    line.remove(signal);
    wakeFirst();
  }

  void leased(int shard) {
    if (owed.remove(shard)) {
      beingRepaid.add(shard);
    }
  }

  void released(int shard, Disposition disposition) {
    boolean wasOwed = beingRepaid.remove(shard);
    boolean stillOwed =
        disposition instanceof Disposition.Retry retry
            ? retry.state() != null
            : wasOwed && !(disposition instanceof Disposition.Done);
    if (stillOwed) {
      owed.add(shard);
    }
  }

  void wakeFirst() {
    Condition first = line.peekFirst();
    if (first != null) {
      first.signal();
    }
  }

  /** At the end of a run. */
  void dismiss() {
    owed.clear();
    beingRepaid.clear();
    line.forEach(Condition::signal);
  }
}
