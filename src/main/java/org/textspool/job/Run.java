package org.textspool.job;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.SendResult;
import org.textspool.routing.Assessment;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.routing.HealthChange;
import org.textspool.schedule.Scheduler;
import org.textspool.store.MessageRow;
import org.textspool.util.Printable;

/** One execution's work on a queue: what it has to report, and why it ends. */
public final class Run {
  private static final long STOP_POLL_NANOS = 400_000_000;
  private static final long SLOW_START_NANOS = 2_000_000_000;

  private final long execution;
  private final Tools tools;
  private final RunSettings settings;
  private final Scheduler scheduler;
  private final ProgressLog log;
  private final IdleDetector idle;
  private final BooleanSupplier runtimeSaysStop;
  private final long began = System.nanoTime();
  private final AtomicLong lastStopPoll = new AtomicLong(began);
  private final AtomicInteger startedInTime = new AtomicInteger();
  private final AtomicInteger unconfirmed = new AtomicInteger();
  private final AtomicReference<@Nullable StopReason> stopReason = new AtomicReference<>();

  /**
   * What each artifact works with. The runtime makes the artifacts, so they cannot be given it in
   * their constructors.
   *
   * @param refill has the scheduler filled afresh, since the order may have changed
   */
  public record Tools(
      QueueReader.Tools reader,
      SendProcessor.Tools processor,
      Mover writer,
      Scheduler scheduler,
      Runnable refill) {}

  /**
   * An execution's end.
   *
   * @param stillDeferred the messages that wait for another try, from this execution or earlier
   */
  public record Result(StopReason stopReason, Report report, long stillDeferred) {}

  public Run(
      long execution,
      Tools tools,
      RunSettings settings,
      ProgressLog log,
      IdleDetector idle,
      BooleanSupplier runtimeSaysStop) {
    this.execution = execution;
    this.tools = tools;
    this.settings = settings;
    this.scheduler = tools.scheduler();
    this.log = log;
    this.idle = idle;
    this.runtimeSaysStop = runtimeSaysStop;
  }

  public long execution() {
    return execution;
  }

  public int workers() {
    return settings.workers();
  }

  public RunStats stats() {
    return log.stats();
  }

  /** Lets the requests in flight finish, and starts no more. */
  public void stop(StopReason reason) {
    stopReason.updateAndGet(reason::or);
    scheduler.endRun();
  }

  /** To be called once every worker has left, with what is still in the queue. */
  public Result finish(Map<FileName, String> leftWaiting, long notDue, long deferred) {
    StopReason reason = requireNonNullElse(stopReason.get(), StopReason.STOPPED);
    leftWaiting.forEach(stats()::leftWaiting);
    if (reason.equals(StopReason.STOPPED)) {
      // The stop has kept these from their quick retry.
      scheduler.retrying().forEach(row -> stats().count(Outcome.DEFERRED, row));
    }
    return new Result(
        reason,
        stats().closeExecution(notDue, reason.isFailure() ? reason.reason() : null),
        deferred);
  }

  /** How many partitions the runtime started, if it held the others back. */
  public OptionalInt shortOfThreads() {
    int started = startedInTime.get();
    return started > 0 && started < workers() && isLate()
        ? OptionalInt.of(started)
        : OptionalInt.empty();
  }

  void splitInto(int shards) {
    scheduler.splitInto(shards);
  }

  Worker newWorker(int shard) {
    startedInTime.addAndGet(isLate() ? 0 : 1);
    return new Worker(this, tools, scheduler, log, shard);
  }

  boolean isOver() {
    return stopReason.get() != null;
  }

  void notice(String text) {
    log.notice(text);
  }

  void leftWaiting(FileName name, String reason) {
    stats().leftWaiting(name, reason);
    if (settings.mode() == Mode.WATCH) {
      log.announce(name + " is left waiting: " + reason);
    }
  }

  /** Silence proves nothing, so the operator hears of each message that goes again after it. */
  void announceResend(FileName name) {
    stats().addNotice("messages in doubt were sent again after doubt-wait, and may arrive twice");
    log.announce(
        Printable.line(
            "nothing has shown whether %s went, so it is sent again and may arrive twice"
                .formatted(name.original())));
  }

  /** Tells of a reply, once the database has it. */
  void onReply(Gateway gateway, MessageRow row, Assessment assessment) {
    SendResult result = assessment.result();
    if (result instanceof SendResult.InDoubt) {
      stats().add(MessageReport.of(MessageReport.IN_DOUBT, row, result.reason()));
    } else if (result instanceof SendResult.Accepted && !result.reason().isEmpty()) {
      notice(result.reason());
    }
    HealthChange change = assessment.change();
    if (change != null && result instanceof SendResult.Fatal && gateway.plan().fallback() != null) {
      notice(change.news());
    } else if (change != null) {
      log.announce(change.news());
    }
    if (result instanceof SendResult.Fatal
        && settings.mode() == Mode.WATCH
        && !settings.outlastsRefusal()
        && scheduler.ask(Gateways::allRefuseAccount)) {
      stop(giveUp());
    }
  }

  /** An outcome that is not yet committed may let the next message of its line go. */
  void countUnconfirmed(int more) {
    unconfirmed.addAndGet(more);
  }

  /** The batch runtime does not interrupt a waiting worker, so one of them asks it now and then. */
  void lookForStop() {
    long last = lastStopPoll.get();
    long now = System.nanoTime();
    if (now - last > STOP_POLL_NANOS
        && lastStopPoll.compareAndSet(last, now)
        && runtimeSaysStop.getAsBoolean()) {
      stop(StopReason.STOPPED);
    }
  }

  void stopIfDrained() {
    if (!isOver() && idle.isDrained(() -> unconfirmed.get() == 0)) {
      stop(scheduler.isAnyGivenUp() ? giveUp() : StopReason.DRAINED);
    }
  }

  private StopReason giveUp() {
    return StopReason.failed(scheduler.ask(Gateways::problems));
  }

  private boolean isLate() {
    return System.nanoTime() - began > SLOW_START_NANOS + workers() * 10_000_000L;
  }
}
