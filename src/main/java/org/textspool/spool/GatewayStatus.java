package org.textspool.spool;

import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonGenerator;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Outage;
import org.textspool.pacing.Pace;
import org.textspool.util.JsonText;

/**
 * One gateway, as the owner of a queue last saw it.
 *
 * @param quietUntil no request may leave before this
 * @param outage null while it is up
 * @param upSince when it came back, or when this process began to use it
 * @param attempts this owner's requests, by the history's word for their outcome
 * @param attemptsBefore the same for all owners that had left when this was written
 * @param learnt what the pacer has learnt, for the next owner's
 */
public record GatewayStatus(
    String name,
    Pace pace,
    @Nullable Instant quietUntil,
    @Nullable Outage outage,
    @Nullable Instant upSince,
    Map<String, Long> attempts,
    Map<String, Long> attemptsBefore,
    Map<String, Double> learnt) {

  public Map<String, Long> attemptsEver() {
    Map<String, Long> sum = new TreeMap<>(attemptsBefore);
    attempts.forEach((outcome, count) -> sum.merge(outcome, count, Long::sum));
    return sum;
  }

  void writeTo(JsonGenerator json) {
    json.writeStartObject()
        .write("name", name)
        .write("concurrency", pace.concurrency())
        .write("why", pace.why());
    if (pace.perSecond() != null) {
      json.write("perSecond", pace.perSecond());
    }
    JsonText.optional(json, "quietUntil", quietUntil);
    JsonText.optional(json, "upSince", upSince);
    if (outage != null) {
      json.write("downSince", outage.since().toString()).write("downFor", outage.reason());
    }
    attempts.forEach(json.writeStartObject("attempts")::write);
    attemptsBefore.forEach(json.writeEnd().writeStartObject("attemptsBefore")::write);
    learnt.forEach(json.writeEnd().writeStartObject("learnt")::write);
    json.writeEnd().writeEnd();
  }

  static GatewayStatus from(JsonObject json) {
    Instant downSince = JsonText.instant(json, "downSince");
    return new GatewayStatus(
        json.getString("name"),
        new Pace(
            json.get("perSecond") instanceof JsonNumber rate ? rate.doubleValue() : null,
            json.getInt("concurrency"),
            json.getString("why")),
        JsonText.instant(json, "quietUntil"),
        downSince == null ? null : new Outage(downSince, json.getString("downFor")),
        JsonText.instant(json, "upSince"),
        numbers(json, "attempts", JsonNumber::longValue),
        numbers(json, "attemptsBefore", JsonNumber::longValue),
        numbers(json, "learnt", JsonNumber::doubleValue));
  }

  private static <T> Map<String, T> numbers(
      JsonObject json, String name, Function<JsonNumber, T> type) {
    Map<String, T> numbers = new TreeMap<>();
    json.getOrDefault(name, JsonValue.EMPTY_JSON_OBJECT)
        .asJsonObject()
        .forEach((key, value) -> numbers.put(key, type.apply((JsonNumber) value)));
    return numbers;
  }
}
