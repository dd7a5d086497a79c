package org.textspool.job;

import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.textspool.util.JsonText;

/**
 * Deletes the files that were sent, once their outcome is synced, and records the counts so far
 * with its partition. The runtime counts its items as the step's WRITE_COUNT.
 */
@Named("textspoolWriter")
@Dependent
public class DeletingWriter extends AbstractItemWriter {
  @Inject StepContext step;

  @Override
  public void writeItems(List<Object> items) {
    Worker worker = Worker.of(step);
    worker.confirmLastSent();
    try {
      List<Mover.Move> deletions = new ArrayList<>();
      for (Object item : items) {
        SentMessage.Item sent = (SentMessage.Item) item;
        if (isRecorded(sent)) {
          deletions.add(sent.deletion());
        }
      }
      worker.tools().writer().finish(deletions);
    } catch (IOException | RuntimeException e) {
      worker.run().stop(StopReason.after(e));
    }
    worker.markWritten();
    step.setPersistentUserData(JsonText.line(worker.run().stats().counts()::writeTo));
  }

  /** A file whose outcome could not be recorded stays claimed, and recovery puts it in doubt. */
  private static boolean isRecorded(SentMessage.Item sent) {
    try {
      return sent.outcome().await() != SentMessage.Recorded.TOO_LATE;
    } catch (IOException toldAlready) {
      return false;
    }
  }
}
