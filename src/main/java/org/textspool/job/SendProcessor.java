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
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.message.SendResult;
import org.textspool.policy.Validation;
import org.textspool.routing.Assessment;
import org.textspool.routing.Gateway;
import org.textspool.schedule.Disposition;
import org.textspool.schedule.RetryState;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.JournalEntry;
import org.textspool.transport.Submission;

/**
 * Sends a message, and decides what becomes of it. Sent messages go on to the writer, deferred ones
 * are filtered, and failed and held ones are skips.
 *
 * <p>The journal has the attempt before the request leaves, and the reply before anything is done
 * about it, so after a crash only the messages between the two are in doubt.
 */
@Named("textspoolProcessor")
@Dependent
public class SendProcessor implements ItemProcessor {
  @Inject StepContext step;

  /** How an attempt ended, for the report and for the scheduler. */
  private record Result(Outcome outcome, String reason, Disposition disposition) {}

  /**
   * A message that needs a quick retry goes back to the queue, and the worker exchanges it for the
   * next one that is due, which may be the same. So no worker idles over one message, and yet each
   * item that was read has exactly one outcome, which is what gives the metrics their meanings.
   */
  @Override
  public @Nullable Object processItem(Object item) throws ShelvedException {
    Worker worker = Worker.of(step);
    ClaimedMessage message = (ClaimedMessage) item;
    Result result = process(worker, message);
    while (result.outcome() == Outcome.AGAIN) {
      ClaimedMessage exchanged = QueueReader.next(worker);
      if (exchanged == null) {
        worker.run().cutShort(message.file(), result.reason());
        return null;
      }
      message = exchanged;
      result = process(worker, message);
    }
    return switch (result.outcome()) {
      case SENT -> message;
      case DEFERRED, AGAIN, DUPLICATE -> null;
      case FAILED, HELD -> throw new ShelvedException(result.reason());
    };
  }

  private static Result process(Worker worker, ClaimedMessage message) {
    Run run = worker.run();
    ClaimedFile file = message.file();
    RetryState state = run.log().started(worker.shard(), message.lease().entry().retry(), file);
    Result result;
    try {
      result =
          message.validation() instanceof Validation.Sendable sendable
              ? send(run, message, sendable, state)
              : shelve(run, file, (Validation.Unsendable) message.validation());
      run.stats().count(result.outcome(), file, result.reason());
    } catch (IOException | RuntimeException | Error e) {
      StopReason failure = StopReason.after(e);
      run.stop(failure);
      result = new Result(Outcome.DEFERRED, failure.reason(), Disposition.DONE);
    }
    if (result.outcome() == Outcome.SENT) {
      worker.addSent(file);
    }
    run.log().ended(worker.shard(), state, file, result.outcome(), result.reason());
    run.scheduler().release(message.lease(), result.disposition());
    return result;
  }

  private static Result send(
      Run run, ClaimedMessage message, Validation.Sendable sendable, RetryState state)
      throws IOException {
    ClaimedFile file = message.file();
    Gateway gateway = requireNonNull(message.lease().gateway());
    sendable.message().notices().forEach(run::notice);
    DoubtCheck.announceResend(run, file);
    JournalEntry leaving =
        run.spool()
            .beginAttempt(
                file,
                run.retries().leaving(sendable.message(), gateway, run.execution(), run.now()));
    run.scheduler().awaitDeparture(message.lease());
    Duration validity =
        sendable.deadline() == null
            ? null
            : Duration.between(leaving.last().time(), sendable.deadline());
    SendResult received =
        gateway.transport().send(new Submission(file.id(), sendable.message(), validity));

    Assessment assessment = run.scheduler().onReply(message.lease(), received);
    RetryPolicy.Decision decision =
        run.retries().decide(assessment, leaving, state, sendable, run.now());
    // Once a person has mended what a refusal was about, the next run must not wait.
    Instant due = assessment.result() instanceof SendResult.Fatal ? null : decision.dueAt();
    JournalEntry answered =
        leaving.answered(assessment.result(), run.now(), decision.attempts(), due);
    if (answered.last().result() == Event.IN_DOUBT) {
      run.spool().doubts().note(leaving);
    }
    try {
      run.spool()
          .endAttempt(
              file,
              answered,
              received instanceof SendResult.Accepted accepted ? accepted.reply() : null);
    } catch (IOException e) {
      if (decision.outcome() != Outcome.SENT) {
        throw e;
      }
      // It has gone, whatever could be written down, and it must count so.
      run.stop(StopReason.after(e));
    }
    run.validator().onResult(file, answered.last().result());
    run.onReply(gateway, file, assessment);
    if (decision.outcome() == Outcome.SENT && answered.attempts().inDoubt() > 0) {
      run.spool().doubts().forget(file.id());
    }
    return switch (decision.outcome()) {
      case SENT -> new Result(Outcome.SENT, "", Disposition.DONE);
      case FAILED, HELD -> shelve(run, file, decision.outcome(), decision.reason());
      case DEFERRED, AGAIN -> keep(run, file, sendable, answered, decision);
      case DUPLICATE -> throw new AssertionError("the reader removes duplicates");
    };
  }

  private static Result shelve(Run run, ClaimedFile file, Validation.Unsendable why)
      throws IOException {
    return shelve(run, file, why.held() ? Outcome.HELD : Outcome.FAILED, why.reason());
  }

  private static Result shelve(Run run, ClaimedFile file, Outcome outcome, String reason)
      throws IOException {
    if (outcome == Outcome.FAILED) {
      run.validator().onResult(file, Event.FAILED);
    }
    run.spool()
        .shelve(file, outcome == Outcome.HELD ? Event.HELD : Event.FAILED, run.execution(), reason);
    return new Result(outcome, reason, Disposition.DONE);
  }

  private static Result keep(
      Run run,
      ClaimedFile file,
      Validation.Sendable sendable,
      JournalEntry answered,
      RetryPolicy.Decision decision)
      throws IOException {
    boolean deferred = decision.outcome() == Outcome.DEFERRED;
    FileName name =
        deferred
            ? run.spool().defer(file, run.execution(), decision.reason())
            : run.spool().putBack(file.claim());
    List<Gateway> route =
        run.validator()
                    .validate(
                        sendable.message(),
                        file.content().version().modified(),
                        answered,
                        run.now())
                instanceof Validation.Sendable next
            ? next.route()
            : sendable.route();
    // A single execution counts a message once, so it leaves a deferred one to the next.
    Instant due =
        deferred && run.mode() == Mode.ONCE ? Instant.MAX : requireNonNull(decision.dueAt());
    return new Result(
        decision.outcome(),
        decision.reason(),
        new Disposition.Retry(name, route, due, deferred ? null : decision.state()));
  }
}
