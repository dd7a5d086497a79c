package org.textspool.delivery;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Candidate.Place;
import org.textspool.events.Event;
import org.textspool.events.HistoryLine;
import org.textspool.message.SendResult;
import org.textspool.spool.Attempt;
import org.textspool.spool.Claim;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.ReasonFile;
import org.textspool.transport.Submission;

/**
 * Makes one attempt at one message. The journal has the attempt before the request leaves and the
 * reply before anything is done about it, so after a crash only those between the two are in doubt.
 */
record Courier(
    Bookkeeper books, Dispatcher dispatcher, RetryPolicy retry, Tally tally, long execution) {

  /**
   * @param next where the message waits now, if it is in the queue
   */
  record Result(Outcome outcome, String reason, @Nullable Place next) {}

  Result deliver(Parcel parcel) throws IOException {
    Gateway route = parcel.turn.route();
    if (parcel.verdict instanceof Validation.Sendable sendable && route != null) {
      return send(parcel, sendable, route);
    }
    String reason = ((Validation.Unsendable) parcel.verdict).reason();
    return shelve(parcel, new Decision(Outcome.FAILED, reason, parcel.attempts, null), null);
  }

  private Result send(Parcel parcel, Validation.Sendable sendable, Gateway route)
      throws IOException {
    JournalEntry leaving = recordLeaving(parcel, route);
    Instant deadline = sendable.deadline();
    Duration validity = deadline == null ? null : Duration.between(leaving.last().time(), deadline);
    SendResult received =
        route.gateway().send(new Submission(parcel.claim.id(), sendable.message(), validity));

    Dispatcher.Hearing hearing = dispatcher.hear(parcel.turn, route, received);
    SendResult reply = hearing.reply();
    Instant now = books.time().now();
    Progress progress = parcel.turn.candidate().progress();
    Decision decision = retry.decide(reply, leaving.attempts(), progress, hearing.outage(), now);
    JournalEntry answered =
        leaving.after(leaving.last().answered(reply, now), decision.attempts(), decision.dueAt());
    recordAnswer(parcel, answered);
    if (reply instanceof SendResult.InDoubt) {
      tally.add(MessageReport.of(MessageReport.IN_DOUBT, parcel, reply.reason()));
    } else if (reply instanceof SendResult.Accepted && !reply.reason().isEmpty()) {
      tally.notice(reply.reason());
    }
    books.log(HistoryLine.ofAttempt(answered), sendable.message(), route.plan().name());

    return switch (decision.outcome()) {
      case SENT -> new Result(Outcome.SENT, "", null);
      case FAILED, HELD -> shelve(parcel, decision, route.plan().name());
      case DEFERRED, AGAIN -> keep(parcel, decision, answered, route);
    };
  }

  private JournalEntry recordLeaving(Parcel parcel, Gateway route) throws IOException {
    Claim claim = parcel.claim;
    Attempt attempt =
        Attempt.leaving(books.time().now(), execution, route.plan().name(), retry.holdInDoubt());
    JournalEntry entry =
        new JournalEntry(
            claim.id(), claim.name(), parcel.content, parcel.attempts.plusRequest(), attempt, null);
    try {
      books.stores().journal().record(entry);
    } catch (IOException e) {
      books.stores().claims().putBack(claim);
      throw e;
    }
    if (retry.holdInDoubt()) {
      books.stores().journal().sync();
    }
    return entry;
  }

  private void recordAnswer(Parcel parcel, JournalEntry answered) throws IOException {
    try {
      books.stores().journal().record(answered);
    } catch (IOException e) {
      if (answered.last().result() == Event.SENT) {
        // Deleting needs no space, and it keeps the next run from sending this again.
        books.deleteSent(parcel.claim, parcel.content);
        tally.count(Outcome.SENT, parcel, "");
      }
      throw e;
    }
  }

  private Result shelve(Parcel parcel, Decision decision, @Nullable String gateway)
      throws IOException {
    Event event = decision.outcome() == Outcome.HELD ? Event.HELD : Event.FAILED;
    Instant now = books.time().now();
    logOutcome(parcel, event, decision.reason(), gateway);
    ReasonFile note =
        new ReasonFile(
            parcel.claim.id(),
            now,
            decision.reason(),
            decision.attempts(),
            parcel.content.sha256());
    books.shelve(parcel.claim, event, note);
    return new Result(decision.outcome(), decision.reason(), null);
  }

  private Result keep(Parcel parcel, Decision decision, JournalEntry entry, Gateway route)
      throws IOException {
    Candidate candidate = parcel.turn.candidate();
    candidate.tried = true;
    candidate.notBefore(requireNonNull(decision.dueAt()));
    if (decision.attempts().inDoubt() > 0) {
      candidate.pinned = true;
      candidate.route = route;
    }
    boolean deferred = decision.outcome() == Outcome.DEFERRED;
    if (deferred) {
      logOutcome(parcel, Event.DEFERRED, decision.reason(), route.plan().name());
    }
    Place next = deferred ? Place.PARKED : Place.SET_ASIDE;
    if (!books.putBack(parcel.claim, entry)) {
      parcel.turn.returnedAs(parcel.claim.name().aliasFor(parcel.claim.id()));
    }
    return new Result(decision.outcome(), decision.reason(), next);
  }

  private void logOutcome(Parcel parcel, Event event, String reason, @Nullable String gateway)
      throws IOException {
    HistoryLine line =
        new HistoryLine(event, books.time().now(), parcel.claim.id(), parcel.claim.name());
    books.log(line.in(execution).because(reason), parcel.verdict.message(), gateway);
  }
}
