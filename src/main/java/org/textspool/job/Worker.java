package org.textspool.job;

import static java.util.Objects.requireNonNull;

import jakarta.batch.runtime.context.StepContext;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.group.Membership;
import org.textspool.message.SendResult;
import org.textspool.routing.Assessment;
import org.textspool.schedule.Assignment;
import org.textspool.schedule.RetryState;
import org.textspool.schedule.Scheduler;
import org.textspool.store.MessageRow;

/** What the artifacts of one partition share, through their step context. */
final class Worker {
  /** The longest that a worker waits with sent files undeleted, or without looking for a stop. */
  private static final Duration SHORT_WAIT = Duration.ofMillis(500);

  private final Run run;
  private final Run.Tools tools;
  private final Scheduler scheduler;
  private final ProgressLog log;
  private final int shard;
  private @Nullable Assignment next;
  private @Nullable Assignment inHand;
  private @Nullable SentMessage unconfirmed;
  private boolean unwritten;

  Worker(Run run, Run.Tools tools, Scheduler scheduler, ProgressLog log, int shard) {
    this.run = run;
    this.tools = tools;
    this.scheduler = scheduler;
    this.log = log;
    this.shard = shard;
  }

  static Worker of(StepContext step) {
    return (Worker) step.getTransientUserData();
  }

  Run run() {
    return run;
  }

  Run.Tools tools() {
    return tools;
  }

  int shard() {
    return shard;
  }

  /** Waits a moment, and answers whether the next message is assigned or the run is over. */
  boolean awaitBriefly() {
    run.lookForStop();
    try {
      if (next == null
          && unconfirmed != null
          && !run.isOver()
          && !keepsExactOrder(unconfirmed.row())) {
        next = scheduler.take(shard, Duration.ZERO);
      }
      if (next == null) {
        confirmLastSent();
        next = run.isOver() ? null : scheduler.take(shard, SHORT_WAIT);
      }
    } catch (InterruptedException e) {
      run.stop(StopReason.STOPPED);
      Thread.currentThread().interrupt();
    }
    if (next == null) {
      run.stopIfDrained();
    }
    return next != null || run.isOver();
  }

  boolean isRequestNext() {
    return next != null && next.gateway() != null;
  }

  /** Hands over the assignment that was waited for. Null once the run is over. */
  @Nullable Assignment takeAssignment() {
    inHand = next;
    next = null;
    if (inHand != null && run.isOver()) {
      release(inHand);
    }
    return inHand;
  }

  void awaitDeparture(Assignment assignment) {
    scheduler.awaitDeparture(assignment);
  }

  Assessment onReply(Assignment assignment, SendResult result) {
    return scheduler.onReply(assignment, result);
  }

  /** Does nothing if it has gone back already. */
  void release(Assignment assignment) {
    if (inHand != null) {
      inHand = null;
      scheduler.release(assignment);
    }
  }

  void retryLater(Assignment assignment, MessageRow row, RetryPolicy.Decision decision) {
    inHand = null;
    scheduler.releaseForRetry(assignment, row, decision.state(), requireNonNull(decision.dueAt()));
  }

  RetryState started(ClaimedMessage message) {
    return log.started(shard, message.assignment().entry().retry(), message.addressee());
  }

  /** To be called once the outcome is committed. */
  void ended(ClaimedMessage message, RetryState state, Outcome outcome, MessageRow row) {
    run.stats().count(outcome, row);
    log.ended(shard, state, message.addressee(), outcome, row.reason());
    if (outcome != Outcome.SENT && message.row().plan().line() != null) {
      refill(message.row());
    }
  }

  /** Moves the file of a message that has had no request. */
  void settle(ClaimedMessage message, AttemptRecorder.Result result, Mover mover)
      throws IOException {
    MessageRow row = result.row();
    Outcome outcome = requireNonNull(result.outcome());
    if (row == null) {
      mover.claims().putBackAs(message.claim(), UUID.randomUUID().toString());
      return;
    }
    mover.finish(List.of(new Mover.Move(row, message.claim())));
    if (outcome == Outcome.FAILED || outcome == Outcome.HELD) {
      ended(message, started(message), outcome, row);
    } else {
      run.stats().count(outcome, row);
    }
    if (outcome == Outcome.UNTRIED || message.row().plan().line() != null) {
      release(message.assignment());
      refill(message.row());
    }
  }

  void addSent(SentMessage sent) {
    run.countUnconfirmed(1);
    unconfirmed = sent;
    unwritten = true;
  }

  /** Waits for the outcome of the last message that was sent, and only then tells of it. */
  void confirmLastSent() {
    SentMessage sent = unconfirmed;
    if (sent == null) {
      return;
    }
    unconfirmed = null;
    try {
      SentMessage.Recorded recorded = sent.outcome().await();
      if (recorded == SentMessage.Recorded.TOO_LATE) {
        throw Membership.evicted();
      } else if (recorded == SentMessage.Recorded.WITH_NEXT_IN_LINE) {
        refill(sent.row());
      }
    } catch (IOException | RuntimeException e) {
      // It has gone, whatever could be written down, and it must count so.
      run.stop(StopReason.after(e));
    }
    run.onReply(requireNonNull(sent.message().gateway()), sent.row(), sent.assessment());
    ended(sent.message(), sent.state(), Outcome.SENT, sent.row());
    run.countUnconfirmed(-1);
  }

  boolean hasUnwritten() {
    return unwritten;
  }

  void markWritten() {
    unwritten = false;
  }

  /** A worker that leaves before the end was stopped by the runtime, and takes the others along. */
  void leave() {
    if (!run.isOver()) {
      run.stop(StopReason.STOPPED);
    }
    confirmLastSent();
    takeAssignment();
  }

  private void refill(MessageRow done) {
    if (keepsExactOrder(done)) {
      scheduler.awaitRefill();
    }
    tools.refill().run();
  }

  /** A single worker passes over nothing, so it waits to see whether the next in line is first. */
  private boolean keepsExactOrder(MessageRow done) {
    return run.workers() == 1 && done.plan().line() != null;
  }
}
