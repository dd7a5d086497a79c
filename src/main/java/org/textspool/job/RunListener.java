package org.textspool.job;

import jakarta.batch.api.listener.StepListener;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.textspool.settings.SettingsException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** Begins and ends the run around the step, and stores its report with the execution. */
@Named("textspoolListener")
@Dependent
public class RunListener implements StepListener {
  @Inject JobContext job;
  @Inject StepContext step;
  @Inject Runs runs;

  @Override
  public void beforeStep() throws IOException {
    step.setPersistentUserData(null);

    try {
      runs.begin(job.getExecutionId());
    } catch (IOException | SettingsException e) {
      String problem =
          e instanceof IOException io ? Disk.describe(io) : String.valueOf(e.getMessage());
      store(Report.failure(problem), "FAILED");
      throw e;
    }
  }

  @Override
  public void afterStep() {
    runs.end(job.getExecutionId()).ifPresent(result -> store(result.report(), exitStatus(result)));
  }

  private String exitStatus(Run.Result result) {
    if (result.stopReason().isFailure() || step.getBatchStatus() == BatchStatus.FAILED) {
      return "FAILED";
    }
    if (result.stopReason().kind() == StopReason.Kind.STOPPED) {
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
