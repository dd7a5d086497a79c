package org.textspool.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.textspool.format.Senders;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/**
 * An incoming message with its sender read: a whole one, or as much of it as has come.
 *
 * @param reply all but the text, which the parts hold
 * @param fromNumber whether the sender is a number for certain, and so can opt out
 * @param since when its first part came, by our clock
 * @param parts by their numbers, from 1 to the count
 */
record Arrival(
    Reply reply, boolean fromNumber, Instant since, int count, SortedMap<Integer, Part> parts) {
  private static final String GAP = "[...]";

  /** A pair can be split between two parts, and UTF-8 has no bytes for half of one. */
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  /** The id is the same when the gateway repeats the call. */
  record Part(String id, String text) {}

  static Arrival of(IncomingMessage message, String gateway, Senders senders, Instant now) {
    IncomingMessage.Part place = message.part();
    int number = place == null ? 1 : place.number();
    String call = idOf(gateway, message.from(), String.valueOf(number), callOf(message));
    Optional<Recipient> sender = senders.from(message);
    // A clock that is ahead must not let a START outrank the STOPs that follow it.
    Instant time = message.time() == null || message.time().isAfter(now) ? now : message.time();
    Reply reply =
        new Reply(
            place == null ? call : idOf("joined", call),
            sender.map(Recipient::address).orElse(message.from()),
            senders.to(message).map(Recipient::address).orElse(message.to()),
            null,
            time.truncatedTo(ChronoUnit.MILLIS),
            gateway,
            null,
            message.binary() ? true : null);
    return new Arrival(
        reply,
        sender.isPresent(),
        now,
        place == null ? 1 : place.count(),
        new TreeMap<>(Map.of(number, new Part(call, message.text()))));
  }

  /** The same for all parts that the sender gave this reference. */
  String nameFor(String reference) {
    return idOf(reply.gateway(), reply.from(), reply.to(), reference, String.valueOf(count));
  }

  boolean isWhole() {
    return parts.size() == count;
  }

  List<String> partIds() {
    return parts.values().stream().map(Part::id).toList();
  }

  /** Whether the other has a part for a place that is taken here, and so is another message. */
  boolean clashesWith(Arrival other) {
    return !Collections.disjoint(parts.keySet(), other.parts.keySet());
  }

  Arrival with(Arrival other) {
    SortedMap<Integer, Part> both = new TreeMap<>(parts);
    both.putAll(other.parts);
    return new Arrival(reply, fromNumber, since, count, both);
  }

  /** The text shows where parts are missing. */
  Reply joined() {
    StringBuilder text = new StringBuilder();
    for (int number = 1; number <= count; number++) {
      Part part = parts.get(number);
      if (part != null) {
        text.append(part.text());
      } else if (number == 1 || parts.containsKey(number - 1)) {
        text.append(GAP);
      }
    }
    return reply.withText(LONE_SURROGATE.matcher(text).replaceAll("\uFFFD"), isWhole());
  }

  String toJson() {
    String json =
        JsonText.line(
            object -> {
              reply.writeTo(object);
              object.write("fromNumber", fromNumber).write("since", since.toString());
              object.write("count", count).writeStartArray("parts");
              parts.forEach(
                  (number, part) ->
                      object
                          .writeStartObject()
                          .write("number", number)
                          .write("id", part.id())
                          .write("text", part.text())
                          .writeEnd());
              object.writeEnd();
            });
    return LONE_SURROGATE
        .matcher(json)
        .replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)));
  }

  static Arrival from(JsonObject json) {
    SortedMap<Integer, Part> parts = new TreeMap<>();
    for (JsonObject part : json.getJsonArray("parts").getValuesAs(JsonObject.class)) {
      parts.put(part.getInt("number"), new Part(part.getString("id"), part.getString("text")));
    }
    return new Arrival(
        Reply.from(json),
        json.getBoolean("fromNumber"),
        Instant.parse(json.getString("since")),
        json.getInt("count"),
        parts);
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
