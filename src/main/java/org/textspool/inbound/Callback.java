package org.textspool.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.util.JsonText;

/**
 * What a checked call of a gateway said. The members' names are stored, in the spill folder.
 *
 * @param time when it reached us
 */
public record Callback(
    String gateway, Instant time, List<Receipt> receipts, List<IncomingMessage> messages) {
  /** A pair can be split between two parts, and UTF-8 has no bytes for half of one. */
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  public static Callback ofReceipts(String gateway, Instant time, List<Receipt> receipts) {
    return new Callback(gateway, time, receipts, List.of());
  }

  public static Callback ofMessages(String gateway, Instant time, List<IncomingMessage> messages) {
    return new Callback(
        gateway, time, List.of(), messages.stream().map(Callback::identified).toList());
  }

  static Callback read(Path file) throws IOException {
    String json = new String(Files.readAllBytes(file), UTF_8);
    return JsonText.parse(json, Callback.class)
        .filter(
            read ->
                Stream.of(read.gateway, read.time, read.receipts, read.messages)
                    .allMatch(Objects::nonNull))
        .orElseThrow(
            () ->
                new IOException(
                    file
                        + " is damaged, so nothing is sent. It may hold a STOP: read it, enter any"
                        + " with 'textspool opt-out add', and delete it"));
  }

  String toJson() {
    return LONE_SURROGATE
        .matcher(JsonText.of(this))
        .replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)));
  }

  /** So that it is the same message, however often it is stored. */
  private static IncomingMessage identified(IncomingMessage message) {
    return message.callId() != null || message.time() != null
        ? message
        : new IncomingMessage(
            UUID.randomUUID().toString(),
            message.from(),
            message.international(),
            message.to(),
            message.text(),
            message.binary(),
            null,
            message.part(),
            message.keyword());
  }
}
