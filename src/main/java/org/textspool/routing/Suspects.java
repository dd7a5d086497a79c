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
  private final RefusedTraits refused = new RefusedTraits();

  /**
   * @param strikes the failures that came after some other message had passed
   * @param passes the gateway's count before the last failure
   */
  private record Evidence(int failures, int strikes, long passes, long lastFailure) {
    boolean proves(SendResult latest) {
      // A real limit on rate can hit one message several times by chance.
      return latest instanceof SendResult.Throttled
          ? strikes >= 3 || (strikes > 0 && failures >= 6)
          : strikes > 0 && failures >= 3;
    }

    Evidence and(Evidence later) {
      return new Evidence(
          failures + 1, strikes + (later.passes > passes ? 1 : 0), later.passes, later.lastFailure);
    }
  }

  void passed(Traits message) {
    refused.passed(message);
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
    if (refusal && refused.explains(message, result.reason())) {
      byMessage.remove(message);
      return Optional.of(Blame.MESSAGE);
    }
    if (refusal && refused.covers(message)) {
      // In other words than before, so this is something else.
      refused.passed(message);
    }
    Evidence recipient = refusal ? failure : add(byRecipient, message.recipient(), failure);

    boolean proven = own.proves(result);
    boolean suspended = !refusal && isSuspended(message.recipient(), now);
    if (proven || (suspended && recipient.failures() >= FAILURES_TO_BLAME_RECIPIENT)) {
      byMessage.remove(message);
      if (refusal) {
        refused.add(message, result.reason());
      }
      return Optional.of(Blame.MESSAGE);
    }
    return own.strikes() > 0 || suspended ? Optional.of(Blame.SUSPECT) : Optional.empty();
  }

  /** Whether another try would tell something, because others have passed since its first. */
  boolean isTestable(Traits message, long passes) {
    Evidence own = byMessage.get(message);
    return (own != null && (own.strikes() > 0 || passes > own.passes())) || refused.covers(message);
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
