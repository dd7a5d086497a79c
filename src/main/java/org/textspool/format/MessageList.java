package org.textspool.format;

import java.util.List;
import java.util.stream.Stream;
import org.textspool.message.Message;

/**
 * What one file or request asks for: a message for each recipient who can get one.
 *
 * @param bad the recipients who cannot, which keeps the message from nobody else
 * @param needsSplitting no single number was written, but several or a list's name
 */
public record MessageList(List<Message> messages, List<BadRecipient> bad, boolean needsSplitting) {
  /** A recipient as it was typed, and what is wrong with it. */
  public record BadRecipient(String to, String reason) {}

  public MessageList {
    messages = List.copyOf(messages);
    bad = List.copyOf(bad);
  }

  static MessageList of(Message message) {
    return new MessageList(List.of(message), List.of(), false);
  }

  /** How many recipients there are, the bad ones included. */
  public int size() {
    return messages.size() + bad.size();
  }

  /** Every recipient, as a file would name them. */
  List<String> typed() {
    return Stream.concat(
            messages.stream().map(message -> JsonFormat.typed(message.to())),
            bad.stream().map(BadRecipient::to))
        .toList();
  }
}
