package org.textspool.job;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.message.SendResult;
import org.textspool.policy.Validator;
import org.textspool.routing.Assessment;
import org.textspool.routing.Gateway;
import org.textspool.routing.HealthChange;
import org.textspool.schedule.Scheduler;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.MessageReport;
import org.textspool.spool.Spool;
import org.textspool.util.Time;

/** One execution's work on a queue: what its partitions share, and why it ends. */
public final class Run {
  private static final long STOP_POLL_NANOS = 400_000_000;
  private static final long SLOW_START_NANOS = 2_000_000_000;

  private final long execution;
  private final Parts parts;
  private final IdleDetector idle;
  private final BooleanSupplier runtimeSaysStop;
  private final long began = System.nanoTime();
  private final AtomicLong lastStopPoll = new AtomicLong(began);
  private final AtomicInteger startedInTime = new AtomicInteger();
  private final AtomicReference<@Nullable StopReason> stopReason = new AtomicReference<>();

  /** What a run works with. All of it outlives the run. */
  public record Parts(
      RunSettings settings,
      Validator validator,
      Spool spool,
      Scheduler scheduler,
      RunStats stats,
      ProgressLog log,
      Time time) {}

  /**
   * An execution's end.
   *
   * @param stillDeferred the messages that wait for another try, from this execution or earlier
   */
  public record Result(StopReason stopReason, Report report, long stillDeferred) {}

  public Run(long execution, Parts parts, IdleDetector idle, BooleanSupplier runtimeSaysStop) {
    this.execution = execution;
    this.parts = parts;
    this.idle = idle;
    this.runtimeSaysStop = runtimeSaysStop;
  }

  public long execution() {
    return execution;
  }

  public int workers() {
    return parts.settings().workers();
  }

  public RunStats stats() {
    return parts.stats();
  }

  /** Lets the requests in flight finish, and starts no more. */
  public void stop(StopReason reason) {
    stopReason.updateAndGet(reason::or);
    scheduler().endRun();
  }

  /** To be called once every worker has left, with the files that could not be taken. */
  public Result finish(Map<FileName, String> leftWaiting) {
    StopReason reason = requireNonNullElse(stopReason.get(), StopReason.STOPPED);
    leftWaiting.forEach(stats()::leftWaiting);
    Scheduler.Backlog backlog = scheduler().backlog();
    return new Result(
        reason,
        stats().closeExecution(backlog.later(), reason.isFailure() ? reason.reason() : null),
        backlog.deferred());
  }

  /** How many partitions the runtime started, if it held the others back. */
  public OptionalInt shortOfThreads() {
    int started = startedInTime.get();
    return started > 0 && started < workers() && isLate()
        ? OptionalInt.of(started)
        : OptionalInt.empty();
  }

  Spool spool() {
    return parts.spool();
  }

  Scheduler scheduler() {
    return parts.scheduler();
  }

  Validator validator() {
    return parts.validator();
  }

  RetryPolicy retries() {
    return parts.settings().retries();
  }

  Mode mode() {
    return parts.settings().mode();
  }

  ProgressLog log() {
    return parts.log();
  }

  Instant now() {
    return parts.time().now();
  }

  boolean isOver() {
    return stopReason.get() != null;
  }

  void workerStarted() {
    startedInTime.addAndGet(isLate() ? 0 : 1);
  }

  /** For now and for the report, once however often it happens. */
  void notice(String text) {
    if (stats().addNotice(text)) {
      log().announce(text);
    }
  }

  void leftWaiting(FileName name, String reason) {
    stats().leftWaiting(name, reason);
    if (mode() == Mode.WATCH) {
      log().announce(name + " is left waiting: " + reason);
    }
  }

  /** Tells of a reply, once the journal has it. */
  void onReply(Gateway gateway, ClaimedFile file, Assessment assessment) {
    SendResult result = assessment.result();
    stats().countAttempt(gateway.plan().name(), Event.of(result));
    if (result instanceof SendResult.InDoubt) {
      stats().add(MessageReport.of(MessageReport.IN_DOUBT, file, result.reason()));
    } else if (result instanceof SendResult.Accepted && !result.reason().isEmpty()) {
      notice(result.reason());
    }
    HealthChange change = assessment.change();
    if (change != null && result instanceof SendResult.Fatal && gateway.plan().fallback() != null) {
      notice(change.news());
    } else if (change != null) {
      log().announce(change.news());
    }
    recordHealth(gateway.plan().name(), result, change);
    if (result instanceof SendResult.Fatal
        && mode() == Mode.WATCH
        && !parts.settings().outlastsRefusal()
        && scheduler().allGatewaysRefuseAccount()) {
      stop(giveUp());
    }
  }

  /** A message that a stop keeps from its quick retry counts as deferred. */
  void cutShort(ClaimedFile file, String reason) {
    if (StopReason.STOPPED.equals(stopReason.get())) {
      stats().count(Outcome.DEFERRED, file, reason);
    }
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
    if (!isOver() && idle.isDrained()) {
      stop(scheduler().isAnyGivenUp() ? giveUp() : StopReason.DRAINED);
    }
  }

  private void recordHealth(String gateway, SendResult result, @Nullable HealthChange change) {
    try {
      if (change != null && change.outage() != null) {
        spool().outages().down(gateway, change.outage().reason());
      } else if (change != null) {
        spool().outages().up(gateway);
      } else if (result instanceof SendResult.Accepted) {
        spool().outages().accepted(gateway);
      }
    } catch (IOException e) {
      stop(StopReason.after(e));
    }
  }

  private StopReason giveUp() {
    return StopReason.failed(scheduler().gatewayProblems());
  }

  private boolean isLate() {
    return System.nanoTime() - began > SLOW_START_NANOS + workers() * 10_000_000L;
  }
}
