package org.textspool.delivery;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.spool.Claim;
import org.textspool.util.JsonText;

/**
 * One message that a report names.
 *
 * @param kind an outcome's label, {@link #IN_DOUBT} or {@link #WAITING}
 */
public record MessageReport(
    String kind, String file, @Nullable String id, @Nullable String to, String reason) {
  public static final String IN_DOUBT = "in-doubt";
  public static final String WAITING = "waiting";

  static MessageReport of(String kind, Parcel parcel, String reason) {
    return of(kind, parcel.claim, parcel.verdict.message(), reason);
  }

  static MessageReport of(String kind, Claim claim, @Nullable Message message, String reason) {
    String to = message == null ? null : message.to().address();
    return new MessageReport(kind, claim.name().original().toString(), claim.id(), to, reason);
  }

  void writeTo(JsonGenerator json) {
    json.writeStartObject().write("outcome", kind).write("file", file);
    JsonText.optional(json, "id", id);
    JsonText.optional(json, "to", to);
    json.write("reason", reason).writeEnd();
  }

  static MessageReport from(JsonObject json) {
    return new MessageReport(
        json.getString("outcome"),
        json.getString("file"),
        JsonText.text(json, "id"),
        JsonText.text(json, "to"),
        json.getString("reason"));
  }
}
