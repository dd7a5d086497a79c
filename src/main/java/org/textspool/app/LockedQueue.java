package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.job.IdleDetector;
import org.textspool.job.KeptBackLog;
import org.textspool.job.LiveCounts;
import org.textspool.job.Mode;
import org.textspool.job.ProgressLog;
import org.textspool.job.Run;
import org.textspool.job.RunStats;
import org.textspool.job.StopReason;
import org.textspool.message.LockOwner;
import org.textspool.policy.SendGuard;
import org.textspool.policy.Validator;
import org.textspool.schedule.Scanner;
import org.textspool.schedule.Scheduler;
import org.textspool.spool.Recovery;
import org.textspool.spool.Spool;
import org.textspool.util.Disk;
import org.textspool.util.Threads;
import org.textspool.util.Time;

/** A queue while this process has its lock: the spool, the scheduler, and the tasks around them. */
public final class LockedQueue {
  private static final Duration HEARTBEAT = Duration.ofMillis(250);

  private final LockOwner owner;
  private final RunPlan plan;
  private final Run.Parts parts;
  private final Spool spool;
  private final Recovery recovery;
  private final StatusPublisher status;
  private final ScanLoop scanning;
  private final KeptBackLog keptBack;
  private final DoubtWatch doubts;

  /** A thread for each task, so that no slow disk or blocked console delays the heartbeat. */
  private final ScheduledExecutorService tasks =
      Executors.newScheduledThreadPool(9, Threads.named("upkeep"));

  private volatile @Nullable Run run;

  /** Set once no further execution may start under this lock. */
  private volatile @Nullable StopReason halted;

  private interface Task {
    void run() throws IOException;
  }

  private LockedQueue(Spool spool, LockOwner owner, RunPlan plan, ProgressLog log, Time time)
      throws IOException {
    this.spool = spool;
    this.owner = owner;
    this.plan = plan;
    Validator validator = plan.validator();
    Scheduler scheduler =
        new Scheduler(plan.schedule(), validator.rules(), validator.gateways(), time);
    parts = new Run.Parts(plan.run(), validator, spool, scheduler, new RunStats(time), log, time);
    status = new StatusPublisher(parts, owner);
    keptBack = new KeptBackLog(parts);
    recovery = spool.recovery(new RecoveryReport(parts));
    recovery.recover();
    recovery.finishHolds();
    recovery.forgetWithdrawn();
    doubts = new DoubtWatch(parts);
    doubts.settle();
    status.publish();
    // Any other run names the files that it could not read in its report.
    scanning =
        new ScanLoop(
            new Scanner(
                scheduler,
                spool,
                validator,
                plan.schedule(),
                time,
                plan.run().mode() == Mode.WATCH ? log::announce : news -> {}),
            failure -> halt(StopReason.after(failure)));
    scanning.setOthersBusy(spool.lock().othersHaveClaims() || recovery.recoverDeadNodes());
  }

  /** Closes the spool if it fails. */
  static LockedQueue open(Spool spool, LockOwner owner, RunPlan plan, ProgressLog log, Time time)
      throws IOException {
    LockedQueue queue;
    try {
      queue = new LockedQueue(spool, owner, plan, log, time);
    } catch (IOException | RuntimeException e) {
      try (spool;
          SendGuard guard = plan.validator().guard()) {
        throw e;
      }
    }
    queue.scanning.start();
    queue.every(Duration.ofSeconds(1), HEARTBEAT, plan.validator().guard()::maintain);
    queue.every(Duration.ofSeconds(1), HEARTBEAT, queue.keptBack::update);
    queue.every(HEARTBEAT, Duration.ZERO, queue::beat);
    queue.every(HEARTBEAT, HEARTBEAT, queue.doubts::settle);
    queue.every(
        Duration.ofSeconds(1), Duration.ZERO, () -> queue.doubts.ask(queue.tasks::isShutdown));
    queue.every(Duration.ofHours(1), Duration.ZERO, spool.doubts()::forgetOld);
    queue.every(Duration.ofSeconds(1), Duration.ZERO, () -> spool.maintain(log::announce));
    queue.every(Duration.ofSeconds(1), Duration.ZERO, spool::sweepSent);
    queue.every(Duration.ofMillis(500), Duration.ZERO, queue::recoverDeadNodes);
    queue.every(Duration.ofHours(1), Duration.ofHours(1), queue.recovery::forgetWithdrawn);
    queue.every(Duration.ofMinutes(1), Duration.ofMinutes(1), queue.recovery::finishHolds);
    return queue;
  }

  public LockOwner owner() {
    return owner;
  }

  public RunPlan plan() {
    return plan;
  }

  /**
   * @param key what {@link LiveCounts} knows the execution by
   */
  public synchronized Run begin(long execution, String key, BooleanSupplier runtimeSaysStop)
      throws IOException {
    if (run != null) {
      throw new IllegalStateException("an execution is draining this queue already");
    }
    boolean watching = plan.run().mode() == Mode.WATCH;
    if (!watching) {
      parts.scheduler().resetHealth();
    }
    status.began(key);
    Run started =
        new Run(
            execution,
            parts,
            new IdleDetector(parts.scheduler(), scanning, watching, parts.time()),
            runtimeSaysStop);
    run = started;
    Optional.ofNullable(halted).ifPresent(started::stop);
    scanning.setBusy(true);
    return started;
  }

  /** To be called once every worker of the run has left. */
  public synchronized Run.Result end(Run ended) {
    run = null;
    scanning.setBusy(false);
    try {
      doubts.settle();
      keptBack.report();
    } catch (IOException e) {
      ended.stop(StopReason.after(e));
    }
    Run.Result result = ended.finish(scanning.leftWaiting());
    status.ended(result.report().problem());
    return result;
  }

  /** Waits a moment, and answers whether an execution would have anything to do or to report. */
  boolean awaitWork() throws InterruptedException {
    scanning.awaitRound();
    return parts.stats().hasNews() || parts.scheduler().isAnyDue();
  }

  long deferredCount() {
    return parts.scheduler().backlog().deferred() + (parts.scheduler().isAnyKeptBack() ? 1 : 0);
  }

  /** Lets the requests in flight finish, and starts no more. */
  void stop() {
    spool.lock().beginShutdown();
    halt(StopReason.STOPPED);
  }

  /** Ends the execution, if there is one, and lets no other begin under this lock. */
  synchronized void halt(StopReason reason) {
    halted = reason.or(halted);
    Optional.ofNullable(run).ifPresent(running -> running.stop(reason));
  }

  Optional<StopReason> halted() {
    return Optional.ofNullable(halted);
  }

  /** Whether its group took this node for dead. It can then join again. */
  boolean wasEvicted() {
    return spool.lock().isLost();
  }

  /** A failure is announced and not thrown, since it would hide the report of what was sent. */
  void close() {
    spool.lock().beginShutdown();
    Threads.finish(tasks);
    try (spool;
        SendGuard guard = plan.validator().guard()) {
      scanning.close();
      status.publishLast();
    } catch (IOException e) {
      parts
          .log()
          .announce(
              "the queue's records were not closed cleanly, so the next run will recover: "
                  + Disk.describe(e));
    }
  }

  private void beat() throws IOException {
    if (spool.lock().isStopRequested()) {
      stop();
    }
    status.publish();
  }

  private void recoverDeadNodes() throws IOException {
    if (recovery.recoverDeadNodes()) {
      scanning.requestPass();
    }
    scanning.setOthersBusy(spool.lock().othersHaveClaims());
  }

  private void every(Duration period, Duration first, Task task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (IOException | RuntimeException | Error e) {
            halt(StopReason.after(e));
          }
        };
    Future<?> unused =
        tasks.scheduleWithFixedDelay(
            guarded, first.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }
}
