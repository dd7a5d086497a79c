package org.textspool.message;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * A whole incoming message, as the application and the page get it.
 *
 * @param from the sender as a number, or as the gateway gave it if it is none
 * @param text null where the history does not keep it
 * @param incomplete true if some of its parts never came, and otherwise null
 * @param binary true if the text is bytes in hex, and otherwise null
 * @param possibleStop true if it may be a STOP, but its wording or its sender is unclear
 * @param team that of the message which it answers; null for none
 */
public record Reply(
    String id,
    String from,
    String to,
    @Nullable String text,
    Instant receivedAt,
    String gateway,
    @Nullable Boolean incomplete,
    @Nullable Boolean binary,
    @Nullable Boolean possibleStop,
    @Nullable InReplyTo inReplyTo,
    @Nullable String team) {

  /** The message that a reply answers. */
  public record InReplyTo(String id, @Nullable String ref) {}

  public Reply {
    team = Teams.NONE.equals(team) ? null : team;
  }

  public Reply answering(InReplyTo message, String owner) {
    return new Reply(
        id, from, to, text, receivedAt, gateway, incomplete, binary, possibleStop, message, owner);
  }

  public Reply withoutText() {
    return new Reply(
        id, from, to, null, receivedAt, gateway, incomplete, binary, possibleStop, inReplyTo, team);
  }

  public Reply withText(String joined, boolean whole) {
    return new Reply(
        id,
        from,
        to,
        joined,
        receivedAt,
        gateway,
        whole ? null : true,
        binary,
        possibleStop,
        inReplyTo,
        team);
  }

  public Reply asPossibleStop() {
    return new Reply(
        id, from, to, text, receivedAt, gateway, incomplete, binary, true, inReplyTo, team);
  }

  public void writeTo(JsonGenerator json) {
    json.write("id", id).write("from", from).write("to", to);
    JsonText.optional(json, "text", text);
    json.write("receivedAt", receivedAt.toString()).write("gateway", gateway);
    if (incomplete != null) {
      json.write("incomplete", incomplete);
    }
    if (binary != null) {
      json.write("binary", binary);
    }
    if (possibleStop != null) {
      json.write("possibleStop", possibleStop);
    }
    if (inReplyTo != null) {
      json.writeStartObject("inReplyTo").write("id", inReplyTo.id());
      JsonText.optional(json, "ref", inReplyTo.ref());
      json.writeEnd();
    }
    JsonText.optional(json, "team", team);
  }

  public static Reply from(JsonObject json) {
    return new Reply(
        json.getString("id"),
        json.getString("from"),
        json.getString("to"),
        JsonText.text(json, "text"),
        Instant.parse(json.getString("receivedAt")),
        json.getString("gateway"),
        json.getBoolean("incomplete", false) ? true : null,
        json.getBoolean("binary", false) ? true : null,
        json.getBoolean("possibleStop", false) ? true : null,
        json.get("inReplyTo") instanceof JsonObject message
            ? new InReplyTo(message.getString("id"), JsonText.text(message, "ref"))
            : null,
        JsonText.text(json, "team"));
  }
}
