package org.textspool.search;

import java.io.IOException;
import java.time.Instant;
import java.util.UUID;
import org.apache.commons.io.function.IOConsumer;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.policy.Clearance;
import org.textspool.policy.Planner;
import org.textspool.policy.SendGuard;
import org.textspool.policy.Validation;
import org.textspool.policy.Validator;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Transaction;

/** Asks the sender's own guard about one message after another, as if each that may go had gone. */
record TrialRun(Transaction tx, Planner planner, Instant now) {
  /** Marks the row of a message that has no file. */
  static final FileVersion NO_FILE = new FileVersion(-1, 0);

  /** What a run would do with a message. */
  enum Fate {
    DUE,
    LATER,
    /** A limit keeps it back. */
    LIMITED,
    DUPLICATE,
    OPTED_OUT,
    /** It fails, or is held for a person. */
    REFUSED;

    boolean goes() {
      return this == DUE || this == LATER || this == LIMITED;
    }
  }

  /**
   * @param time the earliest at which it goes, if it does
   */
  record Verdict(Fate fate, String reason, Instant time) {
    static Verdict refusal(String reason) {
      return new Verdict(
          reason.equals(Validator.OPTED_OUT) ? Fate.OPTED_OUT : Fate.REFUSED,
          reason,
          Instant.EPOCH);
    }
  }

  /** Visits the unsent rows in the order in which runs would come to them. Needs a scratch copy. */
  void inTurn(IOConsumer<MessageRow> action) throws IOException {
    // Only a deferred message holds up its line before its turn.
    tx.update(
        "UPDATE message SET line = NULL WHERE line IS NOT NULL AND coalesce(retry_at, 0) <= ?",
        now);
    tx.update(
        "CREATE TABLE turn AS SELECT id FROM message WHERE state IN ('waiting', 'sending') ORDER BY"
            + " max(?, coalesce(send_at, 0), coalesce(retry_at, 0)), priority * ?, queued_at, file,"
            + " name",
        now,
        !planner.guard().ordered());
    tx.visit(
        "SELECT id FROM turn ORDER BY rowid",
        turn -> {
          action.accept(new Messages(tx).find(turn.text("id")).orElseThrow());
          return true;
        });
  }

  /** The first moment that its own times and the quiet hours allow. */
  Instant dueAt(MessageRow row) {
    Instant wanted = row.notBefore();
    return planner
        .validator()
        .rules()
        .nextOpening(wanted == null || wanted.isBefore(now) ? now : wanted, row.facts());
  }

  Validation validate(Message message, MessageRow row) {
    return planner.validator().validate(message, row.file().queued(), row.past(), dueAt(row));
  }

  /** By what has happened so far. It writes nothing. */
  Verdict review(MessageRow planned) throws IOException {
    return verdictOf(planner.guard().review(tx, planned, now), planned);
  }

  /** Spends what sending it would spend. Needs a scratch copy. */
  Verdict play(MessageRow planned) throws IOException {
    SendGuard guard = planner.guard();
    Instant due = dueAt(planned);
    MessageRow row = guard.ordered() ? new Messages(tx).save(planned) : planned;
    Clearance clearance = guard.review(tx, row, now);
    if (clearance.equals(Clearance.GO)) {
      clearance = guard.admit(tx, row, due);
    }
    Verdict verdict = verdictOf(clearance, row);
    if (clearance.equals(Clearance.GO)) {
      guard.spend(tx, row, due);
    }
    if (verdict.fate().goes()) {
      guard.onResult(tx, row, Event.SENT, due);
    } else if (clearance instanceof Clearance.Duplicate duplicate) {
      guard.onDuplicate(tx, row, duplicate, due);
    }
    new Messages(tx).delete(row);
    return verdict;
  }

  /** A row for a message that has no file of its own yet. It is not stored. */
  static MessageRow rowFor(Message message, long queuedAtNanos) {
    String id = UUID.randomUUID().toString();
    return MessageRow.of(
        id,
        new MessageRow.File(Place.QUEUE, FileName.forNew(id), NO_FILE, "", queuedAtNanos),
        MessageRow.Facts.of(message),
        MessageRow.Plan.UNREAD,
        "");
  }

  private Verdict verdictOf(Clearance clearance, MessageRow row) {
    Instant due = dueAt(row);
    if (clearance instanceof Clearance.Refused refused) {
      return Verdict.refusal(refused.reason());
    } else if (clearance instanceof Clearance.Duplicate duplicate) {
      return new Verdict(Fate.DUPLICATE, duplicate.reason(), due);
    } else if (clearance instanceof Clearance.Wait wait) {
      Instant deadline = row.plan().deadline();
      return deadline == null || wait.until().isBefore(deadline)
          ? new Verdict(Fate.LIMITED, wait.limit(), wait.until())
          : Verdict.refusal("it would expire while it is " + wait.limit());
    }
    return new Verdict(
        due.isAfter(now) || clearance instanceof Clearance.Behind ? Fate.LATER : Fate.DUE, "", due);
  }
}
