package org.textspool.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueStore;

/** {@code stop}: asks whoever drains the queue to finish, and waits for that. */
final class StopCommand implements Command {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Override
  public Usage usage() {
    return Usage.onQueue(
        "stop", "End the run on a queue, once its requests in flight have finished.");
  }

  @Override
  public int run(Invocation call) throws IOException, InterruptedException {
    try (QueueStore store = call.wiring().store()) {
      List<LockOwner> asked = store.owners();
      for (LockOwner holder : asked) {
        store.layout().prepare();
        store.requestStop(holder);
      }
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!Collections.disjoint(store.owners(), asked)) {
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("the run was asked to stop, and is still waiting for its requests");
        }
        Thread.sleep(100);
      }
      call.answer(
          json -> json.write("stopped", asked.size()),
          () -> {
            asked.forEach(holder -> call.console().say("Stopped " + holder.describe() + "."));
            if (asked.isEmpty()) {
              call.console().say("Nothing is draining this queue.");
            }
          });
      return Exit.OK;
    }
  }
}
