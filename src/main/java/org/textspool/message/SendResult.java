package org.textspool.message;

import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The outcome of one attempt. Every text in it is one short line, free of secrets. */
public sealed interface SendResult {
  /** Why it came out so, in the gateway's own words where it gave any. */
  String reason();

  /** The same result, with every text that came from the gateway passed through the filter. */
  default SendResult reworded(UnaryOperator<String> filter) {
    if (this instanceof Accepted accepted) {
      String id = accepted.gatewayId();
      String reply = accepted.reply();
      return new Accepted(
          id == null ? null : filter.apply(id),
          accepted.notice(),
          reply == null ? null : filter.apply(reply));
    }
    String words = filter.apply(reason());
    if (this instanceof Throttled throttled) {
      return new Throttled(words, throttled.retryAfter());
    } else if (this instanceof Rejected rejected) {
      return new Rejected(words, rejected.aboutRecipient(), rejected.unsubscribed());
    } else if (this instanceof InDoubt doubt) {
      return new InDoubt(words, doubt.unanswered(), doubt.needsRule());
    } else if (this instanceof PassingFault) {
      return new PassingFault(words);
    }
    return this instanceof Unreachable ? new Unreachable(words) : new Fatal(words);
  }

  /**
   * The gateway took the message.
   *
   * @param notice something the operator should know all the same, worded alike for every message
   * @param reply the start of a reply that gave no id, which may yet turn out to be an error
   */
  record Accepted(@Nullable String gatewayId, @Nullable String notice, @Nullable String reply)
      implements SendResult {
    public Accepted(@Nullable String gatewayId, @Nullable String notice) {
      this(gatewayId, notice, null);
    }

    @Override
    public String reason() {
      return notice == null ? "" : notice;
    }
  }

  /** Not taken, because too much was asked. */
  record Throttled(String reason, @Nullable Duration retryAfter) implements SendResult {}

  /** Surely not taken, and worth another try. */
  record PassingFault(String reason) implements SendResult {}

  /**
   * The message's own fault.
   *
   * @param aboutRecipient the reason is plainly this one number, so no setting can be to blame
   * @param unsubscribed the recipient has opted out at the gateway
   */
  record Rejected(String reason, boolean aboutRecipient, boolean unsubscribed)
      implements SendResult {
    public Rejected(String reason, boolean aboutRecipient) {
      this(reason, aboutRecipient, false);
    }
  }

  /**
   * The request left, and the gateway may or may not have taken it.
   *
   * @param unanswered no reply, a 504 or an unreadable 2xx, after which it most likely was taken
   * @param needsRule a 2xx with a web page or an error in it, which no setting explains
   */
  record InDoubt(String reason, boolean unanswered, boolean needsRule) implements SendResult {
    public InDoubt(String reason, boolean unanswered) {
      this(reason, unanswered, false);
    }
  }

  /** No byte of the request left this machine. */
  record Unreachable(String reason) implements SendResult {}

  /**
   * Not taken, for a cause that may be the account or this message's text, recipient or sender.
   * Only other messages can show which.
   */
  record Fatal(String reason) implements SendResult {}
}
