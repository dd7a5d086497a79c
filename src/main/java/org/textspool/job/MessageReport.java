package org.textspool.job;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.store.MessageRow;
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

  static MessageReport of(String kind, MessageRow row, String reason) {
    return new MessageReport(
        kind, row.file().name().original().toString(), row.id(), row.facts().recipient(), reason);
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
