package org.textspool.policy;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.ReceiptTerms;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.transport.TwoWay;

/**
 * Which gateways give receipts, and how long a message in doubt waits for one.
 *
 * @param doubtWait null to go by what the gateway has been set up for
 * @param poll the least time before each question about a message; null if none is asked
 */
public record ReceiptRules(@Nullable Duration doubtWait, @Nullable Duration poll) {
  private static final Duration USUAL_WAIT = Duration.ofMinutes(2);
  private static final Duration LONGEST_WAIT = Duration.ofDays(3);

  public static ReceiptRules of(Settings settings) {
    Duration wait = settings.isSet(Keys.DOUBT_WAIT) ? settings.duration(Keys.DOUBT_WAIT) : null;
    if (wait != null && wait.compareTo(LONGEST_WAIT) > 0) {
      throw settings.wrong(Keys.DOUBT_WAIT, "give at most 3d");
    }
    return new ReceiptRules(
        wait,
        settings.isOff(Keys.RECEIPT_POLL) ? null : settings.positiveDuration(Keys.RECEIPT_POLL));
  }

  public ReceiptTerms termsAt(TwoWay gateway, InDoubtPolicy policy) {
    boolean polled = poll != null && gateway.canLookUp();
    boolean evidence = gateway.asksForReceipts() || (polled && gateway.looksUpByOurId());
    Duration wait = requireNonNullElse(doubtWait, evidence ? USUAL_WAIT : Duration.ZERO);
    return new ReceiptTerms(
        gateway.asksForReceipts() || polled,
        policy == InDoubtPolicy.REROUTE ? Duration.ZERO : wait);
  }
}
