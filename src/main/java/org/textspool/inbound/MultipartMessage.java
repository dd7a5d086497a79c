package org.textspool.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.textspool.format.Senders;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.store.QueueSecret;
import org.textspool.store.ReplyParts.Part;
import org.textspool.util.Sha256;

/**
 * An incoming message: a whole one, or as much of it as has come.
 *
 * @param parts at least one, in the order in which they came
 */
record MultipartMessage(List<Part> parts) {
  private static final String GAP = "[...]";

  /** A pair can be split between two parts, and UTF-8 has no bytes for half of one. */
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  /** Reads the sender, and gives the call its id. */
  static Part partOf(
      IncomingMessage message, String gateway, Senders senders, QueueSecret secret, Instant now) {
    IncomingMessage.Part place = message.part();
    int number = place == null ? 1 : place.number();
    String call = idOf(gateway, message.from(), String.valueOf(number), callOf(message));
    Optional<Recipient> sender = senders.from(message);
    // A clock that is ahead must not let a START outrank the STOPs that follow it.
    Instant time = message.time() == null || message.time().isAfter(now) ? now : message.time();
    Reply reply =
        new Reply(
            // The call's id can follow from the text, which the history may have to keep secret.
            idOf(secret.hex(call)),
            sender.map(Recipient::address).orElse(message.from()),
            senders.to(message).map(Recipient::address).orElse(message.to()),
            message.text(),
            time.truncatedTo(ChronoUnit.MILLIS),
            gateway,
            null,
            message.binary() ? true : null,
            null,
            null,
            null);
    return new Part(
        call, number, place == null ? 1 : place.count(), reply, sender.isPresent(), now);
  }

  /** The same for all parts that the sender gave this reference. */
  static String nameOf(Part part, String reference) {
    Reply reply = part.reply();
    return idOf(reply.gateway(), reply.from(), reply.to(), reference, String.valueOf(part.total()));
  }

  Part first() {
    return parts.get(0);
  }

  boolean isWhole() {
    return parts.size() == first().total();
  }

  Optional<Part> at(int place) {
    return parts.stream().filter(part -> part.place() == place).findAny();
  }

  /** The text shows where parts are missing. */
  Reply joined() {
    StringBuilder text = new StringBuilder();
    for (int place = 1; place <= first().total(); place++) {
      String gap = place == 1 || at(place - 1).isPresent() ? GAP : "";
      text.append(at(place).map(part -> part.reply().text()).orElse(gap));
    }
    return first().reply().withText(LONE_SURROGATE.matcher(text).replaceAll("\uFFFD"), isWhole());
  }

  /** With neither an id nor a time a repeat cannot be told from a second message, so both stay. */
  private static String callOf(IncomingMessage message) {
    if (message.callId() != null) {
      return message.callId();
    }
    return message.time() == null
        ? UUID.randomUUID().toString()
        : idOf(message.time().toString(), message.to(), message.text());
  }

  /** A hash, so nothing of a stranger's gets into a file's name. */
  private static String idOf(String... facts) {
    String all =
        Arrays.stream(facts).map(fact -> fact.length() + ":" + fact).collect(Collectors.joining());
    byte[] hash = Sha256.newDigest().digest(all.getBytes(UTF_8));
    return UUID.nameUUIDFromBytes(hash).toString();
  }
}
