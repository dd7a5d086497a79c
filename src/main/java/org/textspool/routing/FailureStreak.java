package org.textspool.routing;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;
import org.textspool.util.Printable;

/** The messages that a gateway has failed since it last took one: the evidence against it. */
final class FailureStreak {
  private static final int ENOUGH_MESSAGES = 10;

  /** Requests that were in flight together may all be bad ones, so some must have been chosen. */
  private static final int ENOUGH_PROBES = 3;

  private static final int ENOUGH_TO_DIFFER = 3;
  private static final int MOST_REMEMBERED = 1000;

  private final Set<Traits> messages = new LinkedHashSet<>();
  private final Set<String> recipients = new HashSet<>();
  private final Set<Integer> texts = new HashSet<>();
  private final Set<@Nullable String> senders = new HashSet<>();
  private final long lastRequestBefore;
  private int failures;
  private int messagesInARow;
  private int probesInARow;
  private boolean refused;

  /** Requests with a higher number than this are probes, sent in the knowledge of a failure. */
  FailureStreak(long lastRequestBefore) {
    this.lastRequestBefore = lastRequestBefore;
  }

  void add(Traits message, Ticket ticket, SendResult result) {
    boolean isNew = messages.size() < MOST_REMEMBERED && messages.add(message);
    if (isNew) {
      recipients.add(message.recipient());
      texts.add(message.text());
      senders.add(message.sender());
    }
    failures++;
    probesInARow += isProbe(ticket) ? 1 : 0;
    // How long throttling may last is the pacer's business.
    messagesInARow += isNew && !(result instanceof SendResult.Throttled) ? 1 : 0;
    refused |= result instanceof SendResult.Fatal;
  }

  /** A request from before the first failure has passed. That does not show that it is over. */
  void interrupt() {
    failures = 0;
    messagesInARow = 0;
    probesInARow = 0;
  }

  boolean isProbe(Ticket ticket) {
    return ticket.number() > lastRequestBefore;
  }

  int size() {
    return messages.size();
  }

  int failures() {
    return failures;
  }

  int probes() {
    return probesInARow;
  }

  boolean hasRefusal() {
    return refused;
  }

  boolean contains(Traits message) {
    return messages.contains(message);
  }

  /** Long enough for the gateway to be rested. */
  boolean isLong() {
    return messagesInARow >= ENOUGH_MESSAGES && probesInARow >= ENOUGH_PROBES;
  }

  /** Whether only the gateway can explain it, since the messages have nothing in common. */
  boolean isConclusive() {
    return messages.size() >= ENOUGH_TO_DIFFER && !sharesTheCommonTrait(first());
  }

  /** Whether the message would most likely fail too. */
  boolean predicts(Traits message) {
    return contains(message) || (isLong() && (isConclusive() || sharesTheCommonTrait(message)));
  }

  /** How much an attempt at the message would show: the more, the higher. */
  int difference(Traits message) {
    int score =
        (recipients.contains(message.recipient()) ? 0 : 4)
            + (texts.contains(message.text()) ? 0 : 2)
            + (senders.contains(message.sender()) ? 0 : 1);
    return score == 0 && contains(message) ? 0 : score + 1;
  }

  /** Says what the evidence leaves open, as the end of a sentence. */
  String doubt() {
    if (isConclusive()) {
      return "";
    }
    String named =
        Printable.line(first().file().toString(), 100)
            + (messages.size() == 1 ? "" : " and " + (messages.size() - 1) + " more");
    return "; the fault may also lie with "
        + named
        + ", since no message that differs was there to compare";
  }

  private Traits first() {
    return messages.iterator().next();
  }

  private boolean sharesTheCommonTrait(Traits message) {
    return (recipients.size() == 1 && recipients.contains(message.recipient()))
        || (texts.size() == 1 && texts.contains(message.text()))
        || (senders.size() == 1 && message.sender() != null && senders.contains(message.sender()));
  }
}
