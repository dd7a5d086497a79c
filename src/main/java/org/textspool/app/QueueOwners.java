package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.textspool.group.Membership;
import org.textspool.job.Counts;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.message.LockOwner;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.ExecutionCounts;
import org.textspool.store.Nodes;
import org.textspool.store.Store;

/** The processes that send from a queue, as another one sees them. */
public record QueueOwners(Store store, QueueLayout layout) {
  private static final Duration STOP_TIMEOUT = Duration.ofMinutes(2);

  public List<LockOwner> all() throws IOException {
    return Membership.owners(store, layout);
  }

  /** Fails if there is no room for another. */
  public void checkFree() throws IOException {
    Membership.checkFree(store, layout);
  }

  /** Asks them to finish, waits for that, and returns who they were. */
  public List<LockOwner> stopAll() throws IOException, InterruptedException {
    List<LockOwner> asked = all();
    for (LockOwner owner : asked) {
      store
          .database()
          .change(Database.Durability.LAZY, tx -> new Nodes(tx).requestStop(owner.token()));
    }
    long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
    while (!Collections.disjoint(all(), asked)) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("the run was asked to stop, and is still waiting for its requests");
      }
      Thread.sleep(100);
    }
    return asked;
  }

  /**
   * Gives an execution that has not stored its end its last counts, and fails it if its process is
   * gone. Empty if it has left none.
   */
  Optional<Execution> complete(Execution stored) throws IOException {
    List<String> alive = all().stream().map(LockOwner::token).toList();
    return store
        .database()
        .read(tx -> new ExecutionCounts(tx).unfinished(stored.key()))
        .map(
            last -> {
              Execution counted = stored.withCounts(Counts.from(last.counts()), last.written());
              return alive.contains(last.node()) ? counted : counted.failed(Executions.KILLED);
            });
  }
}
