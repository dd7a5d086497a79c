package org.textspool.inbound;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.textspool.events.EventTypes;
import org.textspool.message.Receipt;
import org.textspool.util.JsonText;

/**
 * What is known of one message's way to the handset. Its receipts and its {@code sent} line may
 * come in any order and any number of times, and give the same result.
 *
 * @param sent the members that its events repeat; null until the history has it as sent
 * @param since when it was sent, or else first heard of
 * @param parts the keys of the parts that have arrived, or {@link #WHOLE}
 * @param partCount as the gateway counts them; zero if it has not said
 * @param failure the first receipt that called any of it undelivered
 * @param told whether an event has called it delivered
 * @param askedAt when the gateway was last asked about it
 */
record Delivery(
    @Nullable JsonObject sent,
    Instant since,
    Set<String> parts,
    int partCount,
    @Nullable Failure failure,
    boolean told,
    Instant askedAt) {
  private static final String WHOLE = "";
  private static final int MOST_PARTS = 256;
  private static final List<String> REPEATED =
      List.of("id", "file", "gateway", "gatewayId", "from", "to", "ref", "segments", "encoding");

  /** Without {@code certain}, it may be about an earlier attempt that the gateway turned down. */
  record Failure(String reason, boolean unsubscribed, boolean certain) {}

  static Delivery heardOf(Instant time) {
    return new Delivery(null, time, Set.of(), 0, null, false, time);
  }

  Delivery sentAs(JsonObject line) {
    Instant time = Instant.parse(line.getString("time"));
    boolean stale =
        sent == null && failure != null && !failure.certain() && line.getInt("attempt", 1) > 1;
    return new Delivery(
        JsonText.only(line, REPEATED), time, parts, partCount, stale ? null : failure, told, time);
  }

  Delivery after(Receipt receipt) {
    Receipt.Part part = receipt.part();
    Set<String> arrived = new TreeSet<>(parts);
    if (receipt.state() == Receipt.State.DELIVERED && arrived.size() < MOST_PARTS) {
      arrived.add(part == null ? WHOLE : "#" + part.key());
    }
    Failure first =
        failure == null && receipt.state() == Receipt.State.UNDELIVERED
            ? new Failure(receipt.reason(), receipt.unsubscribed(), receipt.provesTaken())
            : failure;
    int count = Math.max(partCount, part == null ? 0 : part.count());
    return new Delivery(sent, since, arrived, count, first, told, askedAt);
  }

  /**
   * Takes in the receipts that came under the gateway's id, before that was known to be its own.
   */
  Delivery with(Delivery early) {
    Set<String> arrived = new TreeSet<>(parts);
    arrived.addAll(early.parts);
    int count = Math.max(partCount, early.partCount);
    return new Delivery(
        sent, since, arrived, count, failure == null ? early.failure : failure, told, askedAt);
  }

  Delivery asTold() {
    return new Delivery(sent, since, parts, partCount, failure, true, askedAt);
  }

  Delivery asked(Instant now) {
    return new Delivery(sent, since, parts, partCount, failure, told, now);
  }

  /** The word of the event that is due. A message with one part undelivered is undelivered. */
  Optional<String> news() {
    if (sent == null) {
      return Optional.empty();
    } else if (failure != null) {
      return Optional.of(EventTypes.UNDELIVERED);
    }
    int needed = partCount > 0 ? partCount : sent.getInt("segments", 1);
    return !told && (parts.contains(WHOLE) || parts.size() >= needed)
        ? Optional.of(EventTypes.DELIVERED)
        : Optional.empty();
  }

  /** Whether it can still fail once it is delivered, as where a phone reports part by part. */
  boolean mayYetFail() {
    return failure == null
        && (!parts.contains(WHOLE) || (sent != null && sent.getInt("segments", 1) > 1));
  }

  String toJson() {
    return JsonText.line(
        json -> {
          json.write("since", since.toEpochMilli()).write("askedAt", askedAt.toEpochMilli());
          if (sent != null) {
            json.write("sent", sent);
          }
          if (!parts.isEmpty() || partCount > 0) {
            json.write("partCount", partCount).write("told", told).writeStartArray("parts");
            parts.forEach(json::write);
            json.writeEnd();
          }
          if (failure != null) {
            json.write("failure", failure.reason())
                .write("unsubscribed", failure.unsubscribed())
                .write("certain", failure.certain());
          }
        });
  }

  static Delivery from(JsonObject json) {
    JsonArray parts = requireNonNullElse(json.getJsonArray("parts"), JsonValue.EMPTY_JSON_ARRAY);
    return new Delivery(
        json.getJsonObject("sent"),
        Instant.ofEpochMilli(JsonText.number(json, "since")),
        new TreeSet<>(parts.getValuesAs(JsonString::getString)),
        json.getInt("partCount", 0),
        json.containsKey("failure")
            ? new Failure(
                json.getString("failure"),
                json.getBoolean("unsubscribed"),
                json.getBoolean("certain"))
            : null,
        json.getBoolean("told", false),
        Instant.ofEpochMilli(JsonText.number(json, "askedAt")));
  }
}
