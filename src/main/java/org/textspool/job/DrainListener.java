package org.textspool.job;

import jakarta.batch.api.listener.StepListener;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.textspool.delivery.QueueOwner;
import org.textspool.delivery.Report;
import org.textspool.delivery.StopReason;
import org.textspool.settings.SettingsException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** Begins and ends the drain around the step, and stores its report with the execution. */
@Named("textspoolListener")
@Dependent
public class DrainListener implements StepListener {
  @Inject JobContext job;
  @Inject StepContext step;
  @Inject Drains drains;

  @Override
  public void beforeStep() throws IOException {
    step.setPersistentUserData(null);

    try {
      drains.begin(job.getExecutionId());
    } catch (IOException | SettingsException e) {
      String problem =
          e instanceof IOException io ? Disk.describe(io) : String.valueOf(e.getMessage());
      store(Report.failure(problem), "FAILED");
      throw e;
    }
  }

  @Override
  public void afterStep() throws IOException {
    drains
        .end(job.getExecutionId())
        .ifPresent(result -> store(result.report(), exitStatus(result)));
  }

  private String exitStatus(QueueOwner.Result result) {
    if (result.ending().isFailure() || step.getBatchStatus() == BatchStatus.FAILED) {
      return "FAILED";
    }
    if (result.ending().kind() == StopReason.Kind.STOPPED) {
      return "STOPPED";
    }
    return result.report().counts().leftAnyBehind() ? "COMPLETED_WITH_UNSENT" : "COMPLETED";
  }

  /** As JSON text, so that no later release depends on a class's serialized form. */
  private void store(Report report, String exitStatus) {
    step.setPersistentUserData(JsonText.line(report::writeTo));
    step.setExitStatus(exitStatus);
  }
}
