package org.textspool.routing;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.textspool.message.SendResult;

/** The evidence against single messages and recipients: failing again after others have passed. */
final class Suspects {
  private static final int MOST_REMEMBERED = 20_000;
  private static final long SUSPENDED_FOR = 30_000_000_000L;

  /** One or two bad texts say nothing about their recipient. */
  private static final int FAILURES_TO_SUSPEND = 4;

  private static final int FAILURES_TO_BLAME_RECIPIENT = 10;

  private final Map<Traits, Evidence> byMessage = new LinkedHashMap<>();
  private final Map<String, Evidence> byRecipient = new LinkedHashMap<>();

  /**
   * @param strikes the failures that came after some other message had passed
   * @param passes the gateway's count before the last failure
   */
  private record Evidence(int failures, int strikes, long passes, long lastFailure) {
    Evidence and(Evidence later) {
      return new Evidence(
          failures + 1, strikes + (later.passes > passes ? 1 : 0), later.passes, later.lastFailure);
    }
  }

  void passed(Traits message) {
    if (!byMessage.isEmpty() || !byRecipient.isEmpty()) {
      byMessage.remove(message);
      byRecipient.remove(message.recipient());
    }
  }

  /**
   * Empty if nothing sets this message apart yet.
   *
   * @param othersFailing several messages have failed since the last one passed
   */
  Optional<Blame> failed(
      Traits message, Ticket ticket, SendResult result, boolean othersFailing, long now) {
    Evidence failure = new Evidence(1, 0, ticket.passesBefore(), now);
    Evidence own = add(byMessage, message, failure);

    // A refusal is final, so it takes evidence against this very message, and no doubt.
    boolean refusal = result instanceof SendResult.Fatal;
    if (refusal && othersFailing) {
      return Optional.empty();
    }
    Evidence recipient = refusal ? failure : add(byRecipient, message.recipient(), failure);
    // A real limit on rate can hit one message several times by chance.
    boolean proven =
        result instanceof SendResult.Throttled
            ? own.strikes() >= 3 || (own.strikes() > 0 && own.failures() >= 6)
            : own.strikes() >= 2 || (own.strikes() > 0 && own.failures() >= 3);
    boolean suspended = !refusal && isSuspended(message.recipient(), now);
    if (proven || (suspended && recipient.failures() >= FAILURES_TO_BLAME_RECIPIENT)) {
      byMessage.remove(message);
      return Optional.of(Blame.MESSAGE);
    }
    return own.strikes() > 0 || suspended ? Optional.of(Blame.SUSPECT) : Optional.empty();
  }

  /** Whether a message has passed since this one was sent, so that another try would tell. */
  boolean isTestable(Traits message, long passes) {
    Evidence own = byMessage.get(message);
    return own != null && passes > own.passes();
  }

  boolean isSuspended(String recipient, long now) {
    Evidence evidence = byRecipient.isEmpty() ? null : byRecipient.get(recipient);
    return evidence != null
        && evidence.strikes() > 0
        && evidence.failures() >= FAILURES_TO_SUSPEND
        && now - evidence.lastFailure() < SUSPENDED_FOR;
  }

  /** The failures so far have turned out to be the gateway's. */
  void clear() {
    byMessage.clear();
    byRecipient.clear();
  }

  private static <K> Evidence add(Map<K, Evidence> all, K key, Evidence failure) {
    if (all.size() >= MOST_REMEMBERED) {
      all.remove(all.keySet().iterator().next());
    }
    return all.merge(key, failure, Evidence::and);
  }
}
