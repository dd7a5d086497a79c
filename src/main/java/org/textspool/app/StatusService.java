package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import org.textspool.message.Pause;
import org.textspool.message.Priority;
import org.textspool.search.Check;
import org.textspool.search.Counters;
import org.textspool.search.Heartbeats;
import org.textspool.search.MessageState;
import org.textspool.search.QueueCounts;
import org.textspool.search.Search;
import org.textspool.search.Status;
import org.textspool.settings.Keys;
import org.textspool.spool.Enqueuer;
import org.textspool.store.ExecutionCounts;
import org.textspool.util.Times;

/** How a queue is doing, as its team sees it. */
public final class StatusService {
  private final UseCases queue;
  private final Wiring wiring;

  StatusService(UseCases queue) {
    this.queue = queue;
    this.wiring = queue.wiring();
  }

  public Status status() throws IOException {
    Search search = queue.messages();
    QueueCounts counts = search.counts();
    return Status.of(
        wiring.layout().root(),
        heartbeats(),
        counts,
        search.quiet(),
        queue.hooksToRead().list().hooks(),
        queue.paused());
  }

  /** Reads no message file while the queue is being drained. */
  public Check health() throws IOException {
    return Check.of(
        new Check.Waiting(
            wiring.layout().root(), wiring.reader(), queue.view(), queue.quietUntil()),
        heartbeats(),
        queue.paused(),
        wiring.settings().isOn(Keys.WATCH),
        new Times(wiring.zone().orElse(null)),
        queue.hooksToRead().list().hooks());
  }

  /** Whether an execution would find anything to send or to recover. */
  public boolean hasDue() throws IOException {
    Search search = queue.messages();
    QueueCounts counts = search.counts();
    return counts.count(MessageState.SENDING) > 0
        || (queue.paused().stream().noneMatch(Pause::coversAll)
            && Arrays.stream(Priority.values())
                .anyMatch(
                    priority -> counts.hasDue(priority) && search.quiet().of(priority) == null));
  }

  /** Whether a message could be stored now. */
  public boolean hasRoom() throws IOException {
    return new Enqueuer(wiring.layout().root(), Clock.systemUTC()).hasRoom();
  }

  /** The command line's latest executions, newest first. */
  public List<JsonObject> commandLineRuns() throws IOException {
    return wiring.readStore().database().read(tx -> new ExecutionCounts(tx).ended());
  }

  public void sample(SendRate rate) throws IOException {
    rate.add(wiring.time().now(), queue.view().read(Counters::read).sent());
  }

  private Heartbeats heartbeats() throws IOException {
    Heartbeats all = Heartbeats.read(wiring.readStore(), wiring.layout(), wiring.time().now());
    return queue.team().isEmpty() ? all : all.cutDownTo(queue.view().read(Counters::read));
  }
}
