package org.textspool.transport;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.textspool.message.Message;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.message.SendResult;

/** One SMS gateway. Safe for all workers at once. */
public interface Transport extends AutoCloseable {
  /** Why this gateway cannot carry the message whole and unchanged, with the cure. */
  Optional<String> refusal(Message message);

  /** The sender that the message will bear: its own, or else the configured one. */
  Optional<String> sender(Message message);

  /** Does now what would otherwise delay the first request. Nothing leaves. */
  void warmUp();

  /** Connects to the gateway or its proxy, and makes no request. Says why, if that fails. */
  Optional<String> unreachable();

  /** Makes at most one request, ends within the time-out, and reports every failure as a reply. */
  SendResult send(Submission submission);

  /** The request that {@link #send} would make, for a person to read, with its secrets masked. */
  String preview(Submission submission);

  /** Empty without a {@code callback-secret}. */
  default Optional<Callbacks> callbacks() {
    return Optional.empty();
  }

  default TwoWay twoWay() {
    return TwoWay.NONE;
  }

  /**
   * Asks what became of up to {@link TwoWay#lookUpsAtOnce} messages, in one request. Each receipt
   * has our id. A message that the gateway does not know gets none, which proves nothing.
   *
   * @throws IOException if there was no usable answer; its message is one line, free of secrets
   */
  default List<Receipt> lookUp(List<MessageIds> messages) throws IOException {
    return List.of();
  }

  @Override
  void close();
}
