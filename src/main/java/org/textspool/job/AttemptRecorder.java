package org.textspool.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.group.Membership;
import org.textspool.message.TextFit;
import org.textspool.policy.Clearance;
import org.textspool.policy.Planner;
import org.textspool.policy.SendGuard;
import org.textspool.policy.Validation;
import org.textspool.store.Alerts;
import org.textspool.store.Attempt;
import org.textspool.store.Backlog;
import org.textspool.store.Campaigns;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.Lines;
import org.textspool.store.MessageRow;
import org.textspool.store.MessageRow.State;
import org.textspool.store.Messages;
import org.textspool.store.SpentKeys;
import org.textspool.store.Transaction;

/**
 * The transaction before a request. It records the attempt, or else what keeps the message from
 * one. Either is synced when it returns, and the row is then in this node's hand.
 */
public record AttemptRecorder(
    Writer writer, Membership member, Planner planner, HistoryPolicy history, Clock clock) {

  /** Makes a synced write, once every STOP and receipt that was acknowledged is in the database. */
  public interface Writer {
    <T> T write(Database.Work<T> work) throws IOException;
  }

  /**
   * @param row null if it is no longer the claimed file's
   * @param outcome null if the request may leave
   */
  record Result(@Nullable MessageRow row, @Nullable Outcome outcome) {}

  /** Without an attempt, the message is only looked at. */
  Result begin(ClaimedMessage claimed, @Nullable Attempt attempt, long execution)
      throws IOException {
    return writer.write(tx -> begin(tx, claimed, attempt, execution));
  }

  private Result begin(
      Transaction tx, ClaimedMessage claimed, @Nullable Attempt attempt, long execution)
      throws IOException {
    MessageRow seen = claimed.row();
    Instant now = clock.instant();
    SendGuard guard = planner.guard();
    Clearance clearance;
    if (claimed.validation() instanceof Validation.Unsendable refused) {
      clearance = new Clearance.Refused(refused.reason(), refused.held());
    } else {
      new SpentKeys(tx).adopt(requireNonNull(claimed.validation().message()));
      clearance = attempt == null ? guard.review(tx, seen, now) : guard.admit(tx, seen, now);
    }
    if (attempt != null
        && clearance.equals(Clearance.GO)
        && planner.validator().rules().ownMorning(seen, now) == null) {
      TextFit fit = requireNonNull(claimed.validation().message()).fit();
      MessageRow leaving =
          seen.becoming(State.SENDING, "", now)
              .inHandOf(member.token())
              .with(seen.past().leaving(attempt, fit));
      if (new Messages(tx).beginAttempt(leaving)) {
        guard.spend(tx, leaving, attempt.time());
        if (seen.facts().alert() != null
            && claimed.validation() instanceof Validation.Sendable sendable) {
          new Alerts(tx).carry(leaving, sendable.digested());
        }
        return new Result(leaving, null);
      }
    }
    member.showLife(tx);
    MessageRow row = new Messages(tx).find(seen.id()).orElse(null);
    if (row == null || !isStill(row, seen)) {
      return new Result(
          new Messages(tx).take(seen.id(), seen.file().sha256(), member.token()).orElse(null),
          Outcome.UNTRIED);
    }
    return turnAway(tx, claimed, row.inHandOf(member.token()), clearance, execution);
  }

  private static boolean isStill(MessageRow row, MessageRow seen) {
    return row.revision() == seen.revision()
        && row.state() == State.WAITING
        && row.node() == null
        && !row.past().confirmed();
  }

  private Result turnAway(
      Transaction tx, ClaimedMessage claimed, MessageRow row, Clearance clearance, long execution)
      throws IOException {
    Instant now = clock.instant();
    Messages messages = new Messages(tx);
    Events events = new Events(tx, history);
    if (clearance instanceof Clearance.Refused refused) {
      Event kind = refused.held() ? Event.HELD : Event.FAILED;
      events.add(claimed.event(kind, now).in(execution).because(refused.reason()));
      if (kind == Event.FAILED) {
        planner.guard().onResult(tx, row, kind, now);
      }
      return new Result(
          messages.save(
              row.becoming(refused.held() ? State.HELD : State.FAILED, refused.reason(), now)),
          refused.held() ? Outcome.HELD : Outcome.FAILED);
    }
    if (clearance instanceof Clearance.Duplicate duplicate) {
      Event kind = duplicate.reason().equals(Campaigns.OUTDATED) ? Event.DROPPED : Event.DUPLICATE;
      events.add(claimed.event(kind, now).in(execution).because(duplicate.reason()));
      planner.guard().onDuplicate(tx, row, duplicate, now);
      return new Result(
          messages.save(row.becoming(State.REMOVED, duplicate.reason(), now)), Outcome.DUPLICATE);
    }
    MessageRow planned = messages.save(row.with(planner.plan(claimed.validation())));
    if (clearance instanceof Clearance.Wait wait) {
      keepBack(tx, planned, wait, now);
    }
    return new Result(planned, Outcome.UNTRIED);
  }

  /** All that the limit keeps back are marked at once, so that no other is claimed in vain. */
  private void keepBack(Transaction tx, MessageRow row, Clearance.Wait wait, Instant now)
      throws IOException {
    Backlog backlog = new Backlog(tx);
    backlog.keepBack(row.id(), wait.limit(), wait.until());
    Clearance.Left left = wait.left();
    if (left != null) {
      backlog.keepBackOver(left.team(), left.segments(), wait.limit(), wait.until());
    }
    Long line = row.plan().line();
    if (line != null) {
      new Lines(tx).park(line, planner.guard().ordered(), now);
    }
  }
}
