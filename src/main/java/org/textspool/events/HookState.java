package org.textspool.events;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * How far a hook has come. It is stored whole, so the cursor never passes an event that is neither
 * handed over nor pending.
 *
 * @param types those that it takes; none stands for all
 * @param pending the events behind the cursor that it has yet to take, oldest first
 * @param failure the last one, even if all has been well since
 */
public record HookState(
    Map<String, Long> cursor,
    List<String> types,
    List<Pending> pending,
    @Nullable Failure failure) {
  /**
   * An event that was read and not taken.
   *
   * @param strikes how often it was refused although the hook had taken another in between
   * @param refusedSince null if it never was
   */
  public record Pending(StoredLine line, int strikes, @Nullable Instant refusedSince) {}

  /** A try that failed. */
  public record Failure(Instant time, String reason) {}

  String toJson() {
    return JsonText.line(
        json -> {
          json.writeStartObject("cursor");
          cursor.forEach(json::write);
          json.writeEnd().writeStartArray("types");
          types.forEach(json::write);
          json.writeEnd().writeStartArray("pending");
          for (Pending event : pending) {
            json.writeStartObject()
                .write("line", event.line().text())
                .write("strikes", event.strikes());
            JsonText.optional(json, "refusedSince", event.refusedSince());
            json.writeEnd();
          }
          json.writeEnd();
          if (failure != null) {
            json.write("failedAt", failure.time().toString()).write("failure", failure.reason());
          }
        });
  }

  static HookState from(JsonObject json) {
    Map<String, Long> cursor = new HashMap<>();
    JsonObject offsets = json.getJsonObject("cursor");
    offsets.keySet().forEach(file -> cursor.put(file, JsonText.number(offsets, file)));
    Instant failedAt = JsonText.instant(json, "failedAt");
    return new HookState(
        cursor,
        json.getJsonArray("types").getValuesAs(JsonString::getString),
        json.getJsonArray("pending").stream()
            .map(JsonValue::asJsonObject)
            .map(
                event ->
                    new Pending(
                        new StoredLine(event.getString("line")),
                        event.getInt("strikes"),
                        JsonText.instant(event, "refusedSince")))
            .toList(),
        failedAt == null ? null : new Failure(failedAt, json.getString("failure")));
  }
}
