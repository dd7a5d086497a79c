package org.textspool.war;

import jakarta.batch.runtime.BatchStatus;
import java.io.IOException;
import java.util.logging.Logger;
import org.textspool.app.Wiring;
import org.textspool.job.Executions;
import org.textspool.job.Report;
import org.textspool.job.Runs;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueStore;
import org.textspool.util.JsonText;

/** Opens the queue for each execution, however that was started, and writes the server's log. */
public final class ServerOwners implements OwnerSource {
  private static final Logger LOG = Logger.getLogger("textspool");

  private final Executions executions;
  private final Runs drains;

  public ServerOwners(Executions executions, Runs drains) {
    this.executions = executions;
    this.drains = drains;
  }

  @Override
  public Loan borrow(long execution) throws IOException {
    Wiring wiring = ServerSettings.wiring(executions.settingsOf(execution));
    QueueStore store = wiring.storeToDrain();
    DeliveryPlan plan = wiring.plan(store);
    Stores stores =
        store.open(
            LockOwner.thisProcess("server", wiring.time().now()),
            wiring.history(),
            wiring.time().clock());
    QueueOwner owner = QueueOwner.open(stores, plan, LOG::warning);
    return new Loan(
        owner,
        () -> {
          try (store) {
            owner.close();
          }
        });
  }

  @Override
  public boolean isStopping(long execution) {
    try {
      return executions.operator().getJobExecution(execution).getBatchStatus()
          == BatchStatus.STOPPING;
    } catch (RuntimeException e) {
      // WildFly takes the operator away from an application that is being undeployed.
      return true;
    }
  }

  @Override
  public void ended(long execution, QueueOwner.Result result) {
    Report report = result.report();
    LOG.info("Execution " + execution + ": " + JsonText.line(report.counts()::writeTo));
    if (report.problem() != null) {
      LOG.severe("Execution " + execution + " failed, and can be restarted: " + report.problem());
    }
    Drain drain = drains.of(execution);
    drain
        .shortOfThreads()
        .ifPresent(
            ran ->
                LOG.warning(
                    ("The server ran only %d of %d workers at once. Raise max-threads of WildFly's"
                            + " batch thread pool, or coreThreads of Liberty's executor, to %d or"
                            + " more")
                        .formatted(ran, drain.policy().workers(), drain.policy().workers() + 10)));
  }
}
