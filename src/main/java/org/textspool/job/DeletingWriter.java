package org.textspool.job;

import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.Recovery;
import org.textspool.util.JsonText;

/** Deletes the files that were sent, and records the counts so far with its partition. */
@Named("textspoolWriter")
@Dependent
public class DeletingWriter extends AbstractItemWriter {
  @Inject StepContext step;

  /** The items are the worker's sent files, less any that a long wait has had deleted already. */
  @Override
  public void writeItems(List<Object> items) {
    Worker worker = Worker.of(step);
    deleteSent(worker);
    step.setPersistentUserData(JsonText.line(worker.run().stats().counts()::writeTo));
  }

  static void deleteSent(Worker worker) {
    Run run = worker.run();
    for (ClaimedFile sent : worker.takeSent()) {
      try {
        if (!run.spool().delete(sent)) {
          run.notice(Recovery.changedAfterSending(sent));
        }
      } catch (IOException e) {
        run.stop(StopReason.failed(Recovery.undeletable(sent.claim(), e)));
      }
    }
  }
}
