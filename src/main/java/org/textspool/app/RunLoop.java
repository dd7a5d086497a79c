package org.textspool.app;

import static java.util.Objects.requireNonNullElse;

import jakarta.batch.operations.BatchRuntimeException;
import jakarta.batch.runtime.BatchStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jberet.operations.JobOperatorImpl;
import org.jspecify.annotations.Nullable;
import org.textspool.cli.Container;
import org.textspool.cli.Environment;
import org.textspool.cli.JobStore;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.job.Mode;
import org.textspool.job.Report;
import org.textspool.job.StopReason;
import org.textspool.policy.OptOutException;
import org.textspool.util.Disk;

/**
 * One holding of a queue's lock: an execution, or under {@code watch} and {@code wait} a series.
 */
final class RunLoop implements OwnerSource {
  private static final Duration POLL = Duration.ofMillis(100);

  private final QueueOwner owner;
  private final DeliveryPlan plan;
  private final JobStore jobs;
  private final Map<String, String> parameters;
  private volatile QueueOwner.@Nullable Result latest;

  RunLoop(QueueOwner owner, DeliveryPlan plan, JobStore jobs, Map<String, String> parameters) {
    this.owner = owner;
    this.plan = plan;
    this.jobs = jobs;
    this.parameters = parameters;
  }

  /** Returns the sum of its executions, and tells the listener of each. */
  Execution work(OptionalLong toRestart, Consumer<Execution> listener)
      throws IOException, InterruptedException {
    Container.drains().supplyFrom(this);
    Mode mode = plan.policy().mode();
    Execution total = null;
    boolean due = mode != Mode.WATCH || toRestart.isPresent();
    while (due || awaitWork(mode)) {
      due = false;
      Execution execution = execute(total == null ? toRestart : OptionalLong.empty());
      listener.accept(execution);
      QueueOwner.Result result = latest;
      total =
          total == null
              ? execution
              : total.then(execution, result == null ? 0 : result.stillDeferred());
      boolean mayMend =
          mode == Mode.WATCH && result != null && result.ending().kind() == StopReason.Kind.BLOCKED;
      if (mode == Mode.ONCE || (execution.status() != BatchStatus.COMPLETED && !mayMend)) {
        return total;
      }
    }
    return endedBetweenExecutions(requireNonNullElse(total, Execution.NONE));
  }

  @Override
  public Loan borrow(long execution) {
    return new Loan(owner, () -> {});
  }

  /** Here a stop goes to the owner of the queue, which also hears it between executions. */
  @Override
  public boolean isStopping(long execution) {
    return false;
  }

  @Override
  public void ended(long execution, QueueOwner.Result result) {
    latest = result;
  }

  private Execution execute(OptionalLong toRestart) throws IOException {
    latest = null;
    jobs.prune();
    Environment environment = jobs.environment();
    Executions executions = new Executions(new JobOperatorImpl(environment));
    long id =
        toRestart.isPresent()
            ? executions.restart(toRestart.getAsLong(), parameters)
            : executions.start(parameters);
    try {
      environment.awaitIdle();
    } catch (BatchRuntimeException e) {
      Execution cutShort = executions.show(id);
      Report report = cutShort.report();
      return cutShort.failed(
          requireNonNullElse(report.problem(), Disk.describe(JobStore.unusable(e))));
    }
    return executions.show(id);
  }

  private boolean awaitWork(Mode mode) throws InterruptedException {
    while (owner.halted().isEmpty()) {
      if (owner.hasWork() && maySend()) {
        return true;
      }
      if (mode == Mode.WAIT && owner.deferredCount() == 0) {
        return owner.hasWork();
      }
      Thread.sleep(POLL.toMillis());
    }
    return false;
  }

  /** An unreadable opt-out list fails one execution, which says so, and not one at each poll. */
  private boolean maySend() {
    QueueOwner.Result last = latest;
    try {
      plan.screening().rules().refresh();
      return true;
    } catch (OptOutException e) {
      return last == null || last.ending().kind() != StopReason.Kind.BLOCKED;
    }
  }

  private Execution endedBetweenExecutions(Execution total) {
    return owner
        .halted()
        .map(
            ending ->
                ending.isFailure()
                    ? total.failed(ending.reason())
                    : total.with(BatchStatus.STOPPED, total.report()))
        .orElse(total);
  }
}
