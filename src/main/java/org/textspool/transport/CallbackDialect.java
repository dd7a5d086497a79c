package org.textspool.transport;

import java.util.List;
import java.util.Optional;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.util.BadInputException;

/** How one gateway calls us. A call that is not of that form is a {@link BadInputException}. */
public interface CallbackDialect {
  CallbackDialect NONE =
      new CallbackDialect() {
        @Override
        public boolean givesReceipts() {
          return false;
        }
      };

  int SINGLE_CALL_BYTES = 64 * 1024;
  int LIST_CALL_BYTES = 1024 * 1024;

  /** Reasons may quote the call freely: the caller removes secrets and shortens them. */
  default List<Receipt> receipts(Call call) throws BadInputException {
    throw new BadInputException("this gateway gives no receipts");
  }

  default List<IncomingMessage> incoming(Call call) throws BadInputException {
    throw new BadInputException("this gateway gives no incoming messages");
  }

  /** Whether receipts follow a send once {@link Account#receiptUrl} is there. */
  default boolean givesReceipts() {
    return true;
  }

  /** What is wrong with the vendor's signature, with the cure. Empty if we have no key for it. */
  default Optional<String> signatureFault(Call call) {
    return Optional.empty();
  }

  /** Whether {@link #signatureFault} makes use of {@code signing-secret}. */
  default boolean signs() {
    return false;
  }

  default Answer answer() {
    return Answer.EMPTY;
  }

  /** The limit on a call's body, in bytes. */
  default int longestCall() {
    return SINGLE_CALL_BYTES;
  }
}
