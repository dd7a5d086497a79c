package org.textspool.inbound;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.textspool.events.HistoryPolicy;
import org.textspool.format.Senders;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Reply;
import org.textspool.policy.OptOuts;
import org.textspool.store.Outbox;
import org.textspool.store.ReplyParts;
import org.textspool.store.ReplyParts.Part;
import org.textspool.store.ReplyTable;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;

/**
 * Takes incoming messages within one transaction: joins their parts, acts on STOP and START, and
 * records each reply with its event and the file that it is owed.
 */
public final class Replies {
  private final Transaction tx;
  private final Rules rules;
  private final Instant now;
  private final ReplyParts parts;
  private final List<String> owed = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /**
   * What the settings say of replies.
   *
   * @param history with whether it and the events have the texts of replies
   */
  public record Rules(
      Senders senders, Keywords keywords, HistoryPolicy history, Duration partsWait) {}

  public Replies(Transaction tx, Rules rules, Instant now) {
    this.tx = tx;
    this.rules = rules;
    this.now = now;
    this.parts = new ReplyParts(tx);
  }

  /**
   * Passes over a message that has been taken before.
   *
   * @param calledAt when the gateway brought it
   */
  public void take(String gateway, IncomingMessage message, Instant calledAt) throws IOException {
    Part part = Arrival.partOf(message, gateway, rules.senders(), tx.secret(), calledAt);
    IncomingMessage.Part place = message.part();
    if (!parts.markSeen(part.id(), now)) {
      return;
    }
    if (place == null) {
      deliver(new Arrival(List.of(part)));
    } else {
      join(Arrival.nameOf(part, place.reference()), part);
    }
  }

  /** Makes replies of some messages whose parts have had their time. */
  public void closeOverdue() throws IOException {
    for (String name : parts.overdue(now.minus(rules.partsWait()))) {
      close(name);
    }
  }

  /** The ids of the replies that were recorded here. */
  public List<String> owed() {
    return owed;
  }

  /** What the operator is to be told, once this is committed. */
  public Set<String> warnings() {
    return warnings;
  }

  private void join(String name, Part part) throws IOException {
    if (parts.waiting(name).stream().anyMatch(other -> other.place() == part.place())) {
      // The sender has used the reference again, for another message.
      close(name);
    }
    parts.keep(name, part);
    Arrival all = new Arrival(parts.waiting(name));
    if (all.isWhole()) {
      close(name);
    } else if (part.place() == 1) {
      applyKeyword(all);
    }
  }

  private void close(String name) throws IOException {
    deliver(new Arrival(parts.waiting(name)));
    parts.close(name);
  }

  private void deliver(Arrival arrival) throws IOException {
    applyKeyword(arrival);
    Reply reply = arrival.joined();
    Reply shown = rules.history().withText() ? reply : reply.withoutText();
    new ReplyTable(tx).owe(reply, now);
    if (!rules.history().isOff()) {
      new ReplyTable(tx).keep(shown, now);
    }
    new Outbox(tx).post("received", now, shown::writeTo);
    owed.add(reply.id());
  }

  /** Of a message that is not whole, only a STOP at its very start counts. */
  private void applyKeyword(Arrival arrival) throws IOException {
    Reply reply = arrival.joined();
    String text = requireNonNull(reply.text());
    Keywords keywords = rules.keywords();
    Keywords.Match match =
        (arrival.isWhole() ? keywords.in(text) : keywords.atStartOf(text)).orElse(null);
    if (match == null || reply.binary() != null || arrival.at(1).isEmpty()) {
      return;
    }
    boolean fromNumber = arrival.first().fromNumber();
    if (fromNumber && match.stops()) {
      new OptOuts(tx, now).stop(reply, match.word());
    } else if (fromNumber) {
      new OptOuts(tx, now).start(reply, match.word(), match.isOrdinary());
    } else if (match.stops()) {
      warnings.add(
          "%s replied %s, but that is not one number for certain, so nobody is opted out: use 'textspool opt-out add', and check region"
              .formatted(BadInputException.quoted(reply.from()), match.word()));
    }
  }
}
