package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.OptOut;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.store.OptOutTable.Standing;
import org.textspool.util.JsonText;
import org.textspool.util.Printable;

/**
 * Who may change textspool's own opt-out list, and how. Keywords count in the order in which they
 * were sent, whatever the order of the gateway's calls, and an operator's entry outlasts them all.
 * Whenever a number joins or leaves the list, hooks are told in the same transaction.
 */
public record OptOuts(Transaction tx, Instant now) {
  private static final int LONGEST_REJECTION = 200;

  public OptOuts {
    now = now.truncatedTo(ChronoUnit.MILLIS);
  }

  /** Gives the entry in force, which is the earlier one if an operator has added it before. */
  public OptOut add(Recipient number, String reason, String user) throws IOException {
    add(new OptOut(number.address(), now, OptOut.OPERATOR, reason, user));
    return standing(number.address()).change();
  }

  /**
   * Adds an entry with its own time and source, and answers whether its number was new to the list.
   * Of those that are there already, only a recipient's gives way, and only to an operator's.
   */
  public boolean add(OptOut entry) throws IOException {
    Standing before = standing(entry.number());
    if (entry.source().equals(OptOut.OPERATOR) && !isOperators(before)) {
      put(before, new Standing(entry, true, before.statedAt()), null);
    } else if (!before.inForce()) {
      // A time in the future would keep every START from counting.
      Instant statedAt = Collections.min(List.of(entry.since(), now));
      put(before, new Standing(entry, true, latest(statedAt, before)), null);
    }
    return !before.inForce();
  }

  /** False if the number was not on the list. */
  public boolean remove(Recipient number, String user) throws IOException {
    Standing before = standing(number.address());
    if (before.inForce()) {
      OptOut removal = new OptOut(number.address(), now, OptOut.OPERATOR, "", user);
      put(before, new Standing(removal, false, before.statedAt()), null);
    }
    return before.inForce();
  }

  /**
   * @param word the keyword as the settings have it, so that no stranger's text is on the list
   */
  public void stop(String number, Reply reply, String word) throws IOException {
    OptOut entry = new OptOut(number, now, OptOut.STOP, "replied " + word, reply.gateway());
    follow(standing(number), new Standing(entry, true, reply.receivedAt()), reply.id());
  }

  public void start(Reply reply, String word) throws IOException {
    Standing before = standing(reply.from());
    if (!isOperators(before)) {
      OptOut end = new OptOut(reply.from(), now, OptOut.START, "replied " + word, reply.gateway());
      follow(before, new Standing(end, false, reply.receivedAt()), reply.id());
    }
  }

  /**
   * A gateway's refusal or receipt says that the recipient has unsubscribed there.
   *
   * @param askedAt when the request left, since a START may have come while it was under way
   */
  public void unsubscribed(String number, String gateway, String reason, Instant askedAt)
      throws IOException {
    String why = Printable.line(reason, LONGEST_REJECTION);
    OptOut entry = new OptOut(number, now, OptOut.GATEWAY, why, gateway);
    follow(standing(number), new Standing(entry, true, askedAt), null);
  }

  /** Most gateways give whole seconds, and within one the order of arrival decides. */
  private void follow(Standing before, Standing wish, @Nullable String reply) throws IOException {
    if (wish.statedAt().getEpochSecond() >= before.statedAt().getEpochSecond()) {
      OptOut change = before.inForce() && wish.inForce() ? before.change() : wish.change();
      put(before, new Standing(change, wish.inForce(), latest(wish.statedAt(), before)), reply);
    }
  }

  private void put(Standing before, Standing after, @Nullable String reply) throws IOException {
    new OptOutTable(tx).put(after);
    if (before.inForce() == after.inForce()) {
      return;
    }
    OptOut change = after.change();
    String number = Recipient.keyOf(change.number());
    new Outbox(tx)
        .post(
            after.inForce() ? "opted-out" : "opted-in",
            now,
            json -> {
              // As in every other event, "to" names the recipient, whose events hooks keep in
              // order.
              json.write("number", number).write("to", number);
              json.write("source", change.source()).write("reason", change.reason());
              JsonText.optional(json.write("by", change.by()), "reply", reply);
            });
  }

  private Standing standing(String number) throws IOException {
    OptOut none = new OptOut(number, Instant.EPOCH, "", "", "");
    return new OptOutTable(tx).standing(number).orElse(new Standing(none, false, Instant.EPOCH));
  }

  private static Instant latest(Instant statedAt, Standing before) {
    return Collections.max(List.of(statedAt, before.statedAt()));
  }

  private static boolean isOperators(Standing standing) {
    return standing.inForce() && standing.change().source().equals(OptOut.OPERATOR);
  }
}
