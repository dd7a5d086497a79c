package org.textspool.app;

import static java.util.Objects.requireNonNullElse;

import jakarta.batch.operations.BatchRuntimeException;
import jakarta.batch.runtime.BatchStatus;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.job.Execution;
import org.textspool.job.Mode;
import org.textspool.job.Report;
import org.textspool.job.Run;
import org.textspool.job.Runs;
import org.textspool.job.StopReason;
import org.textspool.message.LockOwner;
import org.textspool.policy.OptOutException;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueBusyException;
import org.textspool.store.Database;
import org.textspool.store.ExecutionCounts;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * Drains a queue in this process: in one execution, or under {@code watch} and {@code wait} many.
 */
public final class RunLoop implements Runs.Host {
  /** How SQLite and the kernel tell of a full disk. */
  private static final Pattern NO_SPACE =
      Pattern.compile("No space left|disk is full|quota exceeded");

  private final Spooler spooler;
  private final JobRunner runner;
  private final Consumer<Execution> listener;
  private final AtomicReference<@Nullable Wiring> reloaded = new AtomicReference<>();
  private volatile Wiring wiring;
  private volatile Run.@Nullable Result latest;
  private @Nullable Execution total;

  /** A batch runtime. */
  public interface JobRunner {
    /** Starts or restarts an execution on the owner's behalf, and waits for its end. */
    Execution execute(Runs.Host host, LockOwner owner, OptionalLong toRestart) throws IOException;

    /** What the database knows the running execution by. */
    String keyOf(long execution);
  }

  /** The listener is told of each execution as it ends. */
  public RunLoop(Spooler spooler, Wiring wiring, JobRunner runner, Consumer<Execution> listener) {
    this.spooler = spooler;
    this.wiring = wiring;
    this.runner = runner;
    this.listener = listener;
  }

  /** The settings in force, which a reload changes. */
  public Wiring wiring() {
    return wiring;
  }

  /** Returns the sum of its executions. */
  public Execution run(OptionalLong toRestart) throws IOException, InterruptedException {
    Mode mode = wiring.mode();
    String role = mode == Mode.WATCH ? "watch" : "run";
    LockedQueue queue = spooler.lock(wiring, role);
    for (OptionalLong restart = toRestart; ; restart = OptionalLong.empty()) {
      try {
        Execution sum = drain(queue, mode, restart);
        boolean goesOn =
            sum.status() == BatchStatus.FAILED
                ? rejoins(queue) || waitsForSpace(sum.report().problem())
                : reloads(queue);
        if (spooler.isStopping() || !goesOn) {
          return sum;
        }
      } catch (IOException | BatchRuntimeException e) {
        if (!waitsForSpace(e.getMessage())) {
          throw e;
        }
      } finally {
        spooler.unlock();
      }
      queue = lockAgain(role);
    }
  }

  /**
   * Reads the settings again. The requests in flight finish under the old ones, which also stay if
   * the new ones are wrong.
   */
  public void reload() {
    try {
      Wiring next = wiring.reread();
      next.check();
      reloaded.set(next);
      spooler.queue().ifPresent(queue -> queue.halt(StopReason.DRAINED));
    } catch (SettingsException e) {
      spooler.announce("the new settings are not used, and the old ones stay: " + e.getMessage());
    }
  }

  /** Here a stop goes to the owner of the queue, which also hears it between executions. */
  @Override
  public Run begin(long execution) throws IOException {
    return spooler.queue().orElseThrow().begin(execution, runner.keyOf(execution), () -> false);
  }

  @Override
  public Run.Result end(Run run) {
    Run.Result result = spooler.queue().orElseThrow().end(run);
    latest = result;
    return result;
  }

  /**
   * Another run may have taken the queue in the moment when it was free, or the disk may still be
   * full.
   */
  private LockedQueue lockAgain(String role) throws IOException, InterruptedException {
    while (true) {
      try {
        if (!Disk.isFull(wiring.layout().root()) || spooler.isStopping()) {
          return spooler.lock(wiring, role);
        }
      } catch (IOException e) {
        if (spooler.isStopping()
            || !(e instanceof QueueBusyException || isForWantOfSpace(e.getMessage()))) {
          throw e;
        }
      }
      Thread.sleep(500);
    }
  }

  /** A watcher outlasts a full disk, as it does any other outage. */
  private boolean waitsForSpace(@Nullable String problem) {
    boolean waits =
        wiring.mode() == Mode.WATCH && !spooler.isStopping() && isForWantOfSpace(problem);
    if (waits) {
      spooler.announce("the queue's disk is full; sending goes on as soon as there is space");
    }
    return waits;
  }

  private boolean isForWantOfSpace(@Nullable String problem) {
    return NO_SPACE.matcher(String.valueOf(problem)).find() || Disk.isFull(wiring.layout().root());
  }

  private Execution drain(LockedQueue queue, Mode mode, OptionalLong toRestart)
      throws IOException, InterruptedException {
    if (reloaded.get() != null) {
      queue.halt(StopReason.DRAINED);
    }
    boolean first = true;
    while ((first && (mode != Mode.WATCH || toRestart.isPresent())) || awaitWork(queue, mode)) {
      latest = null;
      Execution execution =
          runner.execute(this, queue.owner(), first ? toRestart : OptionalLong.empty());
      first = false;
      noteForServers(execution);
      listener.accept(execution);
      Run.Result result = latest;
      Execution sum =
          total == null
              ? execution
              : total.then(execution, result == null ? 0 : result.stillDeferred());
      total = sum;
      if (isLast(execution, mode)) {
        return sum;
      }
    }
    Execution sum = requireNonNullElse(total, Execution.NONE);
    StopReason halted = queue.halted().orElse(StopReason.DRAINED);
    if (halted.isFailure()) {
      return sum.failed(halted.reason());
    }
    return halted.equals(StopReason.STOPPED) || mode == Mode.WATCH
        ? sum.with(BatchStatus.STOPPED, sum.report())
        : sum;
  }

  /** A failure is no reason to end a run, whose own repository has the execution. */
  private void noteForServers(Execution execution) {
    Report brief =
        new Report(execution.report().counts(), List.of(), List.of(), execution.report().problem());
    String json = JsonText.line(execution.with(execution.status(), brief)::writeTo);
    try {
      wiring
          .openStore()
          .database()
          .change(
              Database.Durability.LAZY,
              tx -> {
                new ExecutionCounts(tx).put(execution.key(), null, wiring.time().now(), json);
                new ExecutionCounts(tx).prune();
              });
    } catch (IOException e) {
      Logger.getLogger("textspool").log(Level.FINE, "The execution cannot be noted", e);
    }
  }

  private boolean isLast(Execution execution, Mode mode) {
    return mode == Mode.ONCE
        || (execution.status() != BatchStatus.COMPLETED && !(mode == Mode.WATCH && wasBlocked()));
  }

  private boolean awaitWork(LockedQueue queue, Mode mode) throws IOException, InterruptedException {
    while (queue.halted().isEmpty()) {
      boolean last = mode == Mode.WAIT && !queue.isAnyDeferredOrKeptBack();
      boolean work = queue.awaitWork();
      if (last || (work && maySend(queue))) {
        return work;
      }
    }
    return false;
  }

  /** An unreadable opt-out list fails one execution, which says so, and not one at each look. */
  private boolean maySend(LockedQueue queue) {
    try {
      queue.plan().validator().rules().refresh();
      return true;
    } catch (OptOutException e) {
      return !wasBlocked();
    }
  }

  private boolean wasBlocked() {
    Run.Result last = latest;
    return last != null && last.stopReason().kind() == StopReason.Kind.BLOCKED;
  }

  private boolean rejoins(LockedQueue queue) {
    boolean evicted = queue.wasEvicted();
    if (evicted) {
      spooler.announce(
          "this node was silent for so long that its group took its messages over; joining again");
    }
    return evicted;
  }

  private boolean reloads(LockedQueue queue) {
    Wiring next = reloaded.getAndSet(null);
    if (next == null || queue.halted().filter(StopReason.DRAINED::equals).isEmpty()) {
      return false;
    }
    wiring = next;
    spooler.announce("the settings were read again");
    return true;
  }
}
