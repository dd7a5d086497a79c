package org.textspool.war;

import jakarta.batch.runtime.BatchStatus;
import java.io.IOException;
import java.util.logging.Logger;
import org.textspool.app.LockedQueue;
import org.textspool.app.Spooler;
import org.textspool.app.Wiring;
import org.textspool.job.Executions;
import org.textspool.job.Report;
import org.textspool.job.Run;
import org.textspool.job.Runs;
import org.textspool.settings.Keys;
import org.textspool.settings.SettingsException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** Takes the queue for each execution, however that was started, and writes the server's log. */
final class ServerHost implements Runs.Host {
  private static final Logger LOG = Logger.getLogger("textspool");

  private final ServerSettings settings;
  private final Executions executions;
  private final Spooler spooler = new Spooler(LOG::warning);

  ServerHost(ServerSettings settings, Executions executions) {
    this.settings = settings;
    this.executions = executions;
  }

  Spooler spooler() {
    return spooler;
  }

  /** Hands over what is left from before the deployment, without waiting for an execution. */
  void serveHooks() {
    try {
      Wiring wiring = settings.wiring();
      if (wiring.settings().hasHooks()) {
        spooler.serveHooks(wiring);
      }
      if (wiring.settings().isSet(Keys.QUEUE)) {
        spooler.pollReceipts(wiring);
      }
    } catch (IOException | SettingsException e) {
      LOG.warning(
          "No hook is served and no receipt asked for before the first execution: "
              + (e instanceof IOException failure ? Disk.describe(failure) : e.getMessage()));
    }
  }

  @Override
  public synchronized Run begin(long execution) throws IOException {
    Wiring wiring = settings.wiring(executions.settingsOf(execution));
    String key = executions.keyOf(execution);
    LockedQueue queue = spooler.lock(wiring, "server");
    try {
      return queue.begin(execution, key, () -> isStopping(execution));
    } catch (IOException | RuntimeException e) {
      spooler.unlock();
      throw e;
    }
  }

  @Override
  public synchronized Run.Result end(Run run) {
    Run.Result result = spooler.queue().orElseThrow().end(run);
    spooler.unlock();

    Report report = result.report();
    LOG.info("Execution " + run.execution() + ": " + JsonText.line(report.counts()::writeTo));
    if (report.problem() != null) {
      LOG.severe(
          "Execution " + run.execution() + " failed, and can be restarted: " + report.problem());
    }
    run.shortOfThreads()
        .ifPresent(
            ran ->
                LOG.warning(
                    "The server ran only %d of %d workers at once. Raise max-threads of WildFly's batch thread pool, or coreThreads of Liberty's executor, to %d or more"
                        .formatted(ran, run.workers(), run.workers() + 10)));
    return result;
  }

  private boolean isStopping(long execution) {
    try {
      return executions.operator().getJobExecution(execution).getBatchStatus()
          == BatchStatus.STOPPING;
    } catch (RuntimeException e) {
      // WildFly takes the operator away from an application that is being undeployed.
      return true;
    }
  }
}
