package org.textspool.policy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.pacing.Rate;
import org.textspool.store.Alerts;
import org.textspool.store.Allowances;
import org.textspool.store.Backlog;
import org.textspool.store.Campaigns;
import org.textspool.store.Lines;
import org.textspool.store.MessageRow;
import org.textspool.store.OptOutTable;
import org.textspool.store.SpentKeys;
import org.textspool.store.Transaction;
import org.textspool.util.Sha256;

/**
 * Checks a message against the opt-out list and the messages before it: its key, its line, {@code
 * repeat-window}, {@code recipient-rate} and {@code daily-limit}. It works inside the transaction
 * that acts on its answer, so no other worker or node can come between.
 */
public record SendGuard(Limits limits, boolean ordered) {
  /** Whether the message is to go at all, now or later. */
  public Clearance review(Transaction tx, MessageRow row, Instant now) throws IOException {
    String tag = row.campaignTag();
    if (tag != null && new Campaigns(tx).isOutdated(tag)) {
      return new Clearance.Duplicate(Campaigns.OUTDATED, false);
    }
    return new OptOutTable(tx).bars(row)
        ? new Clearance.Refused(Validator.OPTED_OUT, false)
        : new Repeats(limits, new SpentKeys(tx)).check(row, now);
  }

  /** Whether a request may leave now. If one does, {@link #spend} must follow. */
  public Clearance admit(Transaction tx, MessageRow row, Instant now) throws IOException {
    Clearance review = review(tx, row, now);
    if (!review.equals(Clearance.GO)) {
      return review;
    }
    if (new Lines(tx).isBehind(row, ordered, now)) {
      return new Clearance.Behind();
    }
    String inFlight = inFlightAhead(tx, row);
    if (inFlight != null) {
      return new Clearance.Wait(inFlight + " is on its way", now.plusSeconds(1), null);
    }
    Rate rate = limits.recipientRate();
    Instant opening =
        rate == null
            ? now
            : new Allowances(tx)
                .spentSince(rateHash(row), rate.count(), now.minus(rate.per()))
                .map(first -> first.plus(rate.per()))
                .orElse(now);
    for (Limits.Daily daily : limits.dailiesOf(row.facts().team())) {
      long left = daily.segments() - new Allowances(tx).total(daily.hashOf(now));
      if (row.plan().segments() > left
          && row.facts().priority() != Priority.HIGH
          && daily.endOfDay(now).isAfter(opening)) {
        return new Clearance.Wait(
            daily.reason(), daily.endOfDay(now), new Clearance.Left(daily.team(), left));
      }
    }
    return opening.isAfter(now)
        ? new Clearance.Wait("kept back by recipient-rate, " + rate, opening, null)
        : Clearance.GO;
  }

  /** A crash leaves it spent, since the request may have arrived. */
  public void spend(Transaction tx, MessageRow row, Instant now) throws IOException {
    add(tx, row, now, 1);
    spendRow(tx, row);
  }

  /** For a message that is removed as a duplicate. */
  public void onDuplicate(Transaction tx, MessageRow row, Clearance.Duplicate why, Instant now)
      throws IOException {
    if (why.spendsKey()) {
      new SpentKeys(tx).spendKey(row, SpentKeys.SENT, now);
    }
    // Or its campaign would queue it again and again, until nothing kept it back.
    if (!why.reason().equals(Repeats.QUEUED_ALREADY)) {
      spendRow(tx, row);
    }
  }

  /** Takes in how the row's last request has ended, or {@link Event#FAILED}. */
  public void onResult(Transaction tx, MessageRow row, Event result, Instant now)
      throws IOException {
    new Repeats(limits, new SpentKeys(tx)).onResult(row, result, now);
    if (result != Event.SENT && result != Event.IN_DOUBT && result != Event.FAILED) {
      add(tx, row, requireNonNull(row.past().last()).time(), -1);
      String tag = row.campaignTag();
      if (tag != null && row.past().attempts().inDoubt() == 0) {
        new Campaigns(tx).refund(tag);
      }
      for (Limits.Daily daily : limits.dailiesOf(row.facts().team())) {
        new Backlog(tx).reopen(daily.reason());
      }
    }
  }

  private static void spendRow(Transaction tx, MessageRow row) throws IOException {
    String tag = row.campaignTag();
    if (tag != null) {
      new Campaigns(tx).spend(tag);
    }
  }

  private static @Nullable String inFlightAhead(Transaction tx, MessageRow row) throws IOException {
    String tag = row.campaignTag();
    if (tag != null && new Campaigns(tx).mustLetLand(tag)) {
      return "the text that it replaces";
    }
    return row.facts().alert() != null && new Alerts(tx).hasOtherInFlight(row)
        ? "another text about its alert"
        : null;
  }

  private void add(Transaction tx, MessageRow row, Instant at, int requests) throws IOException {
    Rate rate = limits.recipientRate();
    if (rate != null) {
      new Allowances(tx).spend(rateHash(row), at, requests, at.plus(rate.per()));
    }
    for (Limits.Daily daily : limits.dailiesOf(row.facts().team())) {
      // Kept past midnight, for a node whose clock is behind.
      Instant keepUntil = daily.endOfDay(at).plus(Duration.ofDays(1));
      new Allowances(tx)
          .spend(
              daily.hashOf(at), Instant.EPOCH, (long) requests * row.plan().segments(), keepUntil);
    }
  }

  /** High priority has an allowance of its own. */
  private static long rateHash(MessageRow row) {
    String kind = row.facts().priority() == Priority.HIGH ? "\nhigh" : "";
    return Sha256.firstLong("recipient-rate\n" + recipientOf(row) + kind);
  }

  private static String recipientOf(MessageRow row) {
    return Recipient.keyOf(requireNonNull(row.facts().recipient()));
  }
}
