package org.textspool.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.group.Membership;
import org.textspool.message.Attempts;
import org.textspool.message.Message;
import org.textspool.message.SendResult;
import org.textspool.policy.Planner;
import org.textspool.routing.Assessment;
import org.textspool.routing.HealthChange;
import org.textspool.store.Attempt;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.Lines;
import org.textspool.store.MessageRow;
import org.textspool.store.MessageRow.State;
import org.textspool.store.Messages;
import org.textspool.store.OptOuts;
import org.textspool.store.Outages;
import org.textspool.store.Past;
import org.textspool.store.Transaction;

/**
 * The transaction after a request. The message's state, its events, its key, the limits and the
 * gateway's health change together, and the move of its file is owed from then on.
 */
public final class OutcomeRecorder {
  private final Database database;
  private final Planner planner;
  private final HistoryPolicy history;
  private final Clock clock;
  private final Set<String> heardFrom = ConcurrentHashMap.newKeySet();

  public OutcomeRecorder(Database database, Planner planner, HistoryPolicy history, Clock clock) {
    this.database = database;
    this.planner = planner;
    this.history = history;
    this.clock = clock;
  }

  /**
   * Does not wait, so that the worker's next attempt shares the sync. If this node was taken for
   * dead meanwhile, what it has learnt settles the doubt that this left.
   */
  Database.Pending<SentMessage.Recorded> accepted(
      ClaimedMessage claimed,
      MessageRow leaving,
      SendResult.Accepted reply,
      Assessment assessment) {
    Instant now = clock.instant();
    Attempt attempt = requireNonNull(leaving.past().last()).answered(reply);
    MessageEvent event =
        told(claimed.event(Event.SENT, now), leaving.past().attempts(), attempt, reply.reply());
    // The first acceptance ends an outage that only an earlier run saw.
    boolean first = heardFrom.add(attempt.gateway());
    return database.writeSoon(
        tx -> {
          if (!new Messages(tx).markSent(leaving, now)) {
            new Messages(tx).confirm(leaving.id(), attempt.gateway(), attempt.gatewayId());
            return SentMessage.Recorded.TOO_LATE;
          }
          boolean next = new Lines(tx).advance(leaving.plan().line());
          new Events(tx, history).add(event);
          planner.guard().onResult(tx, leaving, Event.SENT, now);
          if (first || assessment.change() != null) {
            recordHealth(tx, attempt.gateway(), assessment.change(), now);
          }
          return next ? SentMessage.Recorded.WITH_NEXT_IN_LINE : SentMessage.Recorded.ALONE;
        });
  }

  /** For any other reply. Returns the row as it is then. */
  MessageRow notAccepted(
      ClaimedMessage claimed,
      MessageRow leaving,
      SendResult received,
      Assessment assessment,
      RetryPolicy.Decision decision)
      throws IOException {
    Instant now = clock.instant();
    Attempt attempt = requireNonNull(leaving.past().last());
    Message written = requireNonNull(claimed.written());
    return database.write(
        Database.Durability.SYNCED,
        tx -> {
          MessageRow row =
              end(
                  tx,
                  leaving,
                  assessment.result(),
                  decision,
                  written,
                  kind -> claimed.event(kind, now));
          if (assessment.change() != null) {
            heardFrom.add(attempt.gateway());
            recordHealth(tx, attempt.gateway(), assessment.change(), now);
          }
          if (received instanceof SendResult.Rejected rejected && rejected.unsubscribed()) {
            new OptOuts(tx, now)
                .unsubscribed(
                    written.to().address(), attempt.gateway(), rejected.reason(), attempt.time());
          }
          return row;
        });
  }

  /**
   * @param written null if the file cannot be read under today's settings
   * @param events makes the message's event of a kind
   */
  MessageRow end(
      Transaction tx,
      MessageRow leaving,
      SendResult result,
      RetryPolicy.Decision decision,
      @Nullable Message written,
      Function<Event, MessageEvent> events)
      throws IOException {
    Instant now = clock.instant();
    MessageRow stored =
        new Messages(tx)
            .find(leaving.id())
            .filter(
                row -> row.state() == State.SENDING && Objects.equals(row.node(), leaving.node()))
            .orElseThrow(Membership::evicted);
    Outcome outcome = decision.outcome();
    // Once a person has mended what a refusal was about, the next run must not wait.
    Instant due = result instanceof SendResult.Fatal ? null : decision.dueAt();
    Past past =
        stored
            .past()
            .answered(
                result,
                decision.attempts(),
                due,
                outcome == Outcome.DEFERRED ? stored.node() : null);
    Attempt attempt = requireNonNull(leaving.past().last()).answered(result);
    new Events(tx, history)
        .add(told(events.apply(attempt.result()), past.attempts(), attempt, null));
    if (outcome != Outcome.AGAIN) {
      new Events(tx, history)
          .add(
              events
                  .apply(Event.labelled(outcome.label()))
                  .in(attempt.execution())
                  .because(decision.reason()));
    }
    State state =
        switch (outcome) {
          case FAILED -> State.FAILED;
          case HELD -> State.HELD;
          default -> State.WAITING;
        };
    MessageRow next = stored.with(past).becoming(state, decision.reason(), now);
    boolean plannable = written != null && state == State.WAITING;
    MessageRow row =
        new Messages(tx)
            .save(
                next.with(
                    plannable
                        ? planner.plan(requireNonNull(written), next, now)
                        : MessageRow.Plan.UNREAD));
    planner.guard().onResult(tx, stored, attempt.result(), now);
    if (state == State.FAILED) {
      planner.guard().onResult(tx, stored, Event.FAILED, now);
    }
    return row;
  }

  /** For a message in doubt whose gateway has shown that it has it. */
  MessageRow confirmed(Transaction tx, MessageRow row, MessageEvent sent) throws IOException {
    Attempt last = requireNonNull(row.past().last());
    new Events(tx, history)
        .add(
            sent.in(last.execution())
                .because("it was in doubt, and the gateway has confirmed it")
                .through(
                    new MessageEvent.Request(
                        row.past().attempts().requests(),
                        last.gateway(),
                        last.gatewayId(),
                        true,
                        null,
                        false)));
    planner.guard().onResult(tx, row, Event.SENT, sent.time());
    return new Messages(tx).save(row.becoming(State.SENT, "", sent.time()));
  }

  private static MessageEvent told(
      MessageEvent event, Attempts attempts, Attempt attempt, @Nullable String reply) {
    boolean asked = attempt.result() == Event.SENT && attempt.terms().asked();
    return event
        .in(attempt.execution())
        .because(attempt.reason())
        .through(
            new MessageEvent.Request(
                attempts.requests(), attempt.gateway(), attempt.gatewayId(), asked, reply, false));
  }

  private static void recordHealth(
      Transaction tx, String gateway, @Nullable HealthChange change, Instant now)
      throws IOException {
    if (change != null && change.outage() != null) {
      new Outages(tx).down(gateway, change.outage().reason(), now);
    } else {
      new Outages(tx).up(gateway, now);
    }
  }
}
