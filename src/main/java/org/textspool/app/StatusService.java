package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.textspool.events.HookStatus;
import org.textspool.message.Pause;
import org.textspool.message.Priority;
import org.textspool.search.Check;
import org.textspool.search.Counters;
import org.textspool.search.Heartbeats;
import org.textspool.search.MessageState;
import org.textspool.search.QueueCounts;
import org.textspool.search.Search;
import org.textspool.search.Status;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.ExecutionCounts;
import org.textspool.store.HookTable;
import org.textspool.store.Pauses;
import org.textspool.store.Store;
import org.textspool.store.TeamView;
import org.textspool.util.Times;

/**
 * How a queue is doing, as the team of its search sees it.
 *
 * @param watcherExpected the settings ask for a watcher, so it is a fault to have none
 */
public record StatusService(
    Store store, QueueLayout layout, Search search, Times times, boolean watcherExpected) {
  public Status status() throws IOException {
    QueueCounts counts = search.counts();
    return Status.of(layout.root(), heartbeats(), counts, search.quiet(), hooks(), paused());
  }

  /** Reads no message file while the queue is being drained. */
  public Check health() throws IOException {
    Check.Waiting waiting =
        new Check.Waiting(layout.root(), search.files().reader(), view(), search.quiet());
    return Check.of(waiting, heartbeats(), paused(), watcherExpected, times, hooks());
  }

  private List<Pause> paused() throws IOException {
    return store.database().read(tx -> new Pauses(tx).seenBy(search.team()));
  }

  /** Whether an execution would find anything to send or to recover. */
  public boolean hasDue() throws IOException {
    QueueCounts counts = search.counts();
    return counts.count(MessageState.SENDING) > 0
        || (paused().stream().noneMatch(Pause::coversAll)
            && Arrays.stream(Priority.values())
                .anyMatch(
                    priority -> counts.hasDue(priority) && search.quiet().of(priority) == null));
  }

  /** The command line's latest executions, newest first. */
  public List<JsonObject> commandLineRuns() throws IOException {
    return store.database().read(tx -> new ExecutionCounts(tx).ended());
  }

  public void sample(SendRate rate) throws IOException {
    rate.add(search.clock().instant(), view().read(Counters::read).sent());
  }

  private List<HookStatus> hooks() throws IOException {
    return view().read(tx -> new HookTable(tx).statuses(search.clock().instant()));
  }

  private Heartbeats heartbeats() throws IOException {
    Heartbeats all = Heartbeats.read(store, layout, search.clock().instant());
    return search.team().isEmpty() ? all : all.cutDownTo(view().read(Counters::read));
  }

  private Database view() {
    return TeamView.of(store.database(), search.team());
  }
}
