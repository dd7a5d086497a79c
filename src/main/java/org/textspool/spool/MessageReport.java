package org.textspool.spool;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.Message;
import org.textspool.util.JsonText;

/**
 * One message that a run's report names.
 *
 * @param kind the label of an outcome or of {@link Event#IN_DOUBT}, or {@link #WAITING}
 */
public record MessageReport(
    String kind, String file, @Nullable String id, @Nullable String to, String reason) {
  public static final String IN_DOUBT = Event.IN_DOUBT.label();
  public static final String WAITING = "waiting";

  public static MessageReport of(String kind, ClaimedFile file, String reason) {
    Message message = file.message();
    return new MessageReport(
        kind,
        file.claim().name().original().toString(),
        file.id(),
        message == null ? null : message.to().address(),
        reason);
  }

  public void writeTo(JsonGenerator json) {
    json.writeStartObject().write("outcome", kind).write("file", file);
    JsonText.optional(json, "id", id);
    JsonText.optional(json, "to", to);
    json.write("reason", reason).writeEnd();
  }

  public static MessageReport from(JsonObject json) {
    return new MessageReport(
        json.getString("outcome"),
        json.getString("file"),
        JsonText.text(json, "id"),
        JsonText.text(json, "to"),
        json.getString("reason"));
  }
}
