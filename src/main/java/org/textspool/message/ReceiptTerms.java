package org.textspool.message;

import java.time.Duration;

/**
 * What can be learnt of a request after its reply, as things stood when it left.
 *
 * @param asked a receipt is to be expected, by a callback or by polling
 * @param doubtWait how long to wait for evidence if its fate is unknown
 */
public record ReceiptTerms(boolean asked, Duration doubtWait) {
  public static final ReceiptTerms NONE = new ReceiptTerms(false, Duration.ZERO);
}
