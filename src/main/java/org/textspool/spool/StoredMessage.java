package org.textspool.spool;

import jakarta.json.stream.JsonGenerator;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.util.JsonText;

/**
 * A message file as it was when someone looked.
 *
 * @param id null until it has been tried or enqueued by textspool
 * @param message null if the file makes no sense or cannot be read
 * @param reason why it has not gone, or empty
 */
public record StoredMessage(
    MessageState state,
    FileName name,
    FileVersion version,
    @Nullable String id,
    @Nullable Message message,
    String reason,
    Attempts attempts,
    @Nullable Instant dueAt) {
  public static final Comparator<StoredMessage> OLDEST_FIRST =
      Comparator.<StoredMessage>comparingLong(item -> item.version.modifiedNanos())
          .thenComparing(StoredMessage::name);

  /** The name that its producer gave it. */
  public String file() {
    return name.original().toString();
  }

  public @Nullable String to() {
    return message == null ? null : message.to().address();
  }

  /** Writes its members into an open object. */
  public void writeTo(JsonGenerator json) {
    json.write("state", state.label()).write("file", file()).write("storedAs", name.toString());
    JsonText.optional(json, "id", id);
    if (message != null) {
      json.write("to", message.to().address()).write("text", message.text());
      json.write("priority", message.schedule().priority().name().toLowerCase(Locale.ROOT));
      JsonText.optional(json, "from", message.from());
      JsonText.optional(json, "ref", message.ref());
    }
    json.write("queuedAt", version.modified().truncatedTo(ChronoUnit.MILLIS).toString());
    JsonText.optional(json, "dueAt", dueAt);
    json.write("attempts", attempts.charged()).write("inDoubt", attempts.inDoubt());
    JsonText.optional(json, "reason", reason.isEmpty() ? null : reason);
  }
}
