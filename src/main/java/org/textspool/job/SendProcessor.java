package org.textspool.job;

import static java.util.Objects.requireNonNull;

import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.SendResult;
import org.textspool.policy.Validation;
import org.textspool.routing.Assessment;
import org.textspool.routing.Gateway;
import org.textspool.schedule.RetryState;
import org.textspool.store.Attempt;
import org.textspool.store.DatabaseException;
import org.textspool.store.MessageRow;
import org.textspool.transport.Submission;

/**
 * Commits the attempt, sends the message, and commits the outcome. So after a crash or a power cut,
 * only the messages between the two commits are in doubt.
 *
 * <p>Sent messages go on to the writer. The runtime gives a writer no item that was filtered or
 * skipped, so the file of a deferred, failed or held message is moved here.
 */
@Named("textspoolProcessor")
@Dependent
public class SendProcessor implements ItemProcessor {
  @Inject StepContext step;

  /** What it works with. */
  public record Tools(
      RetryPolicy retries, AttemptRecorder attempts, OutcomeRecorder outcomes, Mover mover) {}

  @Override
  public @Nullable Object processItem(Object item) throws ShelvedException {
    if (!(item instanceof ClaimedMessage message)) {
      return null;
    }
    Worker worker = Worker.of(step);
    try {
      return process(worker, worker.tools().processor(), message);
    } catch (IOException | RuntimeException | Error e) {
      worker.run().stop(StopReason.after(e));
      return null;
    } finally {
      worker.release(message.assignment());
    }
  }

  private static SentMessage.@Nullable Item process(
      Worker worker, Tools tools, ClaimedMessage message) throws IOException, ShelvedException {
    AttemptRecorder.Result begun = begin(worker, tools, message);
    // That was committed with the attempt, or before it.
    worker.confirmLastSent();
    if (begun.outcome() != null) {
      worker.settle(message, begun, tools.mover());
      skipIfShelved(begun);
      return null;
    }
    MessageRow leaving = requireNonNull(begun.row());
    Validation.Sendable sendable = (Validation.Sendable) message.validation();
    RetryState state = worker.started(message);
    SendResult received = send(worker, message, leaving, sendable);
    Assessment assessment = worker.onReply(message.assignment(), received);
    if (received instanceof SendResult.Accepted accepted) {
      SentMessage sent =
          new SentMessage(
              message,
              leaving,
              state,
              assessment,
              tools.outcomes().accepted(message, leaving, accepted, assessment));
      worker.addSent(sent);
      return sent.item();
    }
    RetryPolicy.Decision decision =
        tools
            .retries()
            .decide(
                assessment, leaving.past(), state, sendable, tools.attempts().clock().instant());
    MessageRow row = tools.outcomes().notAccepted(message, leaving, received, assessment, decision);
    worker.run().onReply(requireNonNull(message.gateway()), row, assessment);
    FileName name =
        tools.mover().finish(List.of(new Mover.Move(row, message.claim()))).get(0).name();
    worker.ended(message, state, decision.outcome(), row);
    if (decision.outcome() == Outcome.AGAIN) {
      worker.retryLater(message.assignment(), row.restingAs(requireNonNull(name)), decision);
    }
    skipIfShelved(new AttemptRecorder.Result(row, decision.outcome()));
    return null;
  }

  private static AttemptRecorder.Result begin(Worker worker, Tools tools, ClaimedMessage message)
      throws IOException {
    Gateway gateway = message.gateway();
    long execution = worker.run().execution();
    Attempt attempt =
        gateway == null
            ? null
            : tools
                .retries()
                .leaving(message.row(), gateway, execution, tools.attempts().clock().instant());
    try {
      return tools.attempts().begin(message, attempt, execution);
    } catch (DatabaseException e) {
      // Nothing has left, and it needs no space to put the file where people look for it.
      tools.mover().claims().putBack(message.claim());
      throw e;
    }
  }

  private static SendResult send(
      Worker worker, ClaimedMessage message, MessageRow leaving, Validation.Sendable sendable) {
    sendable.message().notices().forEach(worker.run()::notice);
    if (message.row().past().awaitsEvidence()) {
      worker.run().announceResend(message.claim().name());
    }
    worker.awaitDeparture(message.assignment());
    Instant left = requireNonNull(leaving.past().last()).time();
    Duration validity =
        sendable.deadline() == null ? null : Duration.between(left, sendable.deadline());
    return requireNonNull(message.gateway())
        .transport()
        .send(new Submission(leaving.id(), sendable.message(), validity));
  }

  private static void skipIfShelved(AttemptRecorder.Result result) throws ShelvedException {
    if (result.outcome() == Outcome.FAILED || result.outcome() == Outcome.HELD) {
      throw new ShelvedException(requireNonNull(result.row()).reason());
    }
  }
}
