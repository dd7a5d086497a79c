package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.group.Membership;
import org.textspool.inbound.CallbackStore;
import org.textspool.inbound.DoubtPoller;
import org.textspool.job.AttemptRecorder;
import org.textspool.job.DoubtSettler;
import org.textspool.job.IdleDetector;
import org.textspool.job.Mode;
import org.textspool.job.Mover;
import org.textspool.job.Observer;
import org.textspool.job.OutcomeRecorder;
import org.textspool.job.ProgressLog;
import org.textspool.job.QueueReader;
import org.textspool.job.Recovery;
import org.textspool.job.Run;
import org.textspool.job.SendProcessor;
import org.textspool.job.StopReason;
import org.textspool.message.LockOwner;
import org.textspool.message.Priority;
import org.textspool.policy.Planner;
import org.textspool.policy.Validator;
import org.textspool.schedule.Feeder;
import org.textspool.schedule.Inspector;
import org.textspool.schedule.OpenRoutes;
import org.textspool.schedule.Scanner;
import org.textspool.schedule.Scheduler;
import org.textspool.store.Backlog;
import org.textspool.store.Database;
import org.textspool.store.Messages;
import org.textspool.store.SpentKeys;
import org.textspool.store.Store;
import org.textspool.util.Disk;
import org.textspool.util.Time;

/** A queue while this process sends from it: its parts put together, and the tasks around them. */
public final class LockedQueue {
  private static final Duration HEARTBEAT = Duration.ofMillis(250);
  private final Membership member;
  private final RunPlan plan;
  private final ProgressLog log;
  private final Time time;
  private final DatabaseWait databaseWait;
  private final Database database;
  private final Scheduler scheduler;
  private final Run.Tools tools;
  private final Recovery recovery;
  private final DoubtSettler doubts;
  private final DoubtPoller asking;
  private final CallbackStore callbacks;
  private final StatusPublisher status;
  private final ScanLoop scanning;

  private final Tasks tasks = new Tasks(4, failure -> halt(StopReason.after(failure)));
  private volatile @Nullable Run run;

  /** Set once no further execution may start under this lock. */
  private volatile @Nullable StopReason halted;

  /** Recovers from a crash if need be. */
  LockedQueue(
      Store store,
      Membership member,
      RunPlan plan,
      Function<Database, CallbackStore> callbacksIn,
      Observer observer,
      Time time)
      throws IOException {
    this.member = member;
    this.plan = plan;
    this.time = time;
    Clock clock = time.clock();
    log = new ProgressLog(observer);
    databaseWait = new DatabaseWait(plan.patience(), log::announce);
    database = databaseWait.with(store.database());
    callbacks = callbacksIn.apply(database);
    Planner planner = plan.planner();
    Validator validator = planner.validator();
    Mode mode = plan.run().mode();
    scheduler =
        new Scheduler(validator.rules(), validator.gateways(), plan.schedule().giveUpAfter(), time);
    Mover mover = new Mover(database, member, member.claims(), plan.sent(), log::notice);
    AttemptRecorder attempts =
        new AttemptRecorder(this::writeAttempt, member, planner, plan.history(), clock);
    OutcomeRecorder outcomes = new OutcomeRecorder(database, planner, plan.history(), clock);
    recovery = new Recovery(mover);
    asking = new DoubtPoller(database, plan.history(), validator.gateways(), clock);
    doubts = new DoubtSettler(mover, outcomes, validator, log.stats(), clock);
    status = new StatusPublisher(store, member.owner(), log.stats(), scheduler, validator, time);
    // Any other run names the files that it could not read in its report.
    Inspector inspector =
        new Inspector(
            member.claims(),
            planner,
            plan.schedule().settle(),
            clock,
            mode == Mode.WATCH ? log::announce : news -> {});
    Feeder feeder =
        new Feeder(
            database,
            scheduler,
            planner,
            clock,
            mode == Mode.ONCE ? member.token() : null,
            log::announce);
    prepare();
    scanning =
        new ScanLoop(
            new Scanner(
                database,
                member.claims().layout(),
                inspector,
                feeder,
                member.turnToRead(database),
                plan.schedule().fileEvents()),
            inspector,
            feeder,
            failure -> halt(StopReason.after(failure)));
    scanning.setOthersBusy(member.othersHaveClaims());
    tools =
        new Run.Tools(
            new QueueReader.Tools(mover, attempts, asking::askAbout, scanning::lookAgain),
            new SendProcessor.Tools(plan.run().retries(), attempts, outcomes, mover),
            mover,
            scheduler,
            feeder::wake);
  }

  public LockOwner owner() {
    return member.owner();
  }

  public RunPlan plan() {
    return plan;
  }

  /**
   * @param key what the database knows the execution by
   */
  public synchronized Run begin(long execution, String key, BooleanSupplier runtimeSaysStop)
      throws IOException {
    if (run != null) {
      throw new IllegalStateException("an execution is draining this queue already");
    }
    boolean watching = plan.run().mode() == Mode.WATCH;
    if (!watching) {
      scheduler.resetHealth();
    }
    status.began(key);
    IdleDetector idle = new IdleDetector(scheduler, scanning, watching, time);
    Run started = new Run(execution, tools, plan.run(), log, idle, runtimeSaysStop);
    run = started;
    Optional.ofNullable(halted).ifPresent(started::stop);
    return started;
  }

  /** To be called once every worker of the run has left. */
  public Run.Result end(Run ended) {
    long notDue = 0;
    long deferred = 0;
    try {
      settleDoubts();
      Priority lowest = plan.planner().validator().rules().lowestOpen(time.now());
      notDue = database.read(tx -> new Backlog(tx).countNotDue(lowest));
      deferred = database.read(tx -> new Backlog(tx).countDeferred());
      database.read(tx -> new Backlog(tx).forEachKeptBack(log.stats()::countLimited));
      OpenRoutes routes = scheduler.routes();
      log.stats()
          .countPaused(
              routes.pauses(), database.read(tx -> new Backlog(tx).countReady(routes::isPaused)));

      log.stats().forgetErased(database, member.token());
    } catch (IOException e) {
      ended.stop(StopReason.after(e));
    }
    synchronized (this) {
      run = null;
      Run.Result result = ended.finish(scanning.leftWaiting(), notDue, deferred);
      status.ended(result.report());
      return result;
    }
  }

  /** Waits a moment, and answers whether an execution would have anything to do or to report. */
  boolean awaitWork() throws InterruptedException {
    scanning.awaitRefill();
    return log.stats().hasNews() || scheduler.oldestDue().isPresent();
  }

  /** After a no, {@link #awaitWork} knows of all that a doubt which was just settled has let go. */
  boolean isAnyDeferredOrKeptBack() throws IOException, InterruptedException {
    if (database.read(
        tx -> new Backlog(tx).isAnyDeferredOrKeptBack(scheduler.routes()::isPaused))) {
      return true;
    }
    settleDoubts();
    scanning.requestPass();
    while (!scanning.isCaughtUp() && halted().isEmpty()) {
      scanning.awaitRefill();
    }
    return false;
  }

  /** Ends the execution, if there is one, and lets no other begin under this lock. */
  synchronized void halt(StopReason reason) {
    halted = reason.or(halted);
    if (!reason.equals(StopReason.DRAINED)) {
      databaseWait.shorten();
    }
    Optional.ofNullable(run).ifPresent(running -> running.stop(reason));
  }

  Optional<StopReason> halted() {
    return Optional.ofNullable(halted);
  }

  /** Whether its group took this node for dead. It can then join again. */
  boolean wasEvicted() {
    return member.isEvicted();
  }

  /** A failure is announced and not thrown, since it would hide the report of what was sent. */
  void close() {
    databaseWait.shorten();
    tasks.finish();
    try (member) {
      scanning.close();
      status.publishLast();
    } catch (IOException e) {
      log.announce(
          "the queue's records were not closed cleanly, so the next run will recover: "
              + Disk.describe(e));
    }
  }

  void start() {
    scanning.start();
    tasks.every(HEARTBEAT, this::beat);
    tasks.every(HEARTBEAT, this::recover);
    if (asking.canAsk()) {
      tasks.every(Duration.ofSeconds(1), () -> asking.round(tasks::isFinishing));
    }
    tasks.every(
        Duration.ofSeconds(1), new Pruning(database, plan, time.clock(), log::announce)::step);
  }

  private void prepare() throws IOException {
    recovery.checkNothingIsLost();
    Duration dedupFor = plan.planner().guard().limits().dedupFor();
    database.change(
        Database.Durability.LAZY,
        tx -> {
          new SpentKeys(tx).setDedupFor(dedupFor);
          new Messages(tx).pruneWithdrawn(time.now(), dedupFor);
          new Backlog(tx).reopenAll();
        });
    if (plan.sent() != null) {
      plan.sent().prepare();
    }
    recovery.recover(doubts);
    settleDoubts();
    status.publish();
  }

  private void beat() throws IOException {
    if (member.beat(database)) {
      halt(StopReason.STOPPED);
    }
    status.publish();
  }

  private void recover() throws IOException {
    if (recovery.recover(doubts)) {
      scanning.requestPass();
    }
    scanning.setOthersBusy(member.othersHaveClaims());
    settleDoubts();
  }

  /**
   * The evidence may lie in the spill folder, and no attempt may be coming that would replay it.
   */
  private void settleDoubts() throws IOException {
    callbacks.replay();
    doubts.settleConfirmed();
  }

  private <T> T writeAttempt(Database.Work<T> work) throws IOException {
    return callbacks.writeAfterReplay(database, work);
  }
}
