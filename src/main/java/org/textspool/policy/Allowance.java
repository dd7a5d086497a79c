package org.textspool.policy;

import java.io.IOException;
import java.time.Instant;
import org.textspool.message.Message;

/**
 * A limit that each request spends some of before it leaves. A crash leaves it spent, since the
 * request may have arrived.
 */
interface Allowance {
  /** Brings {@link KnownLimits} up to date for this message. */
  void look(Message message, Instant now) throws IOException;

  /** Answers false, and spends nothing, if there is not enough left. */
  boolean spend(Message message, Instant now) throws IOException;

  /** For a request that certainly came to nothing. */
  void refund(Message message, Instant spentAt) throws IOException;
}
