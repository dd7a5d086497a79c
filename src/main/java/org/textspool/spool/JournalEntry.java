package org.textspool.spool;

import jakarta.json.JsonObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.util.JsonText;

/**
 * All that is known about a message that was tried and is still on disk.
 *
 * @param dueAt when it may be tried again
 */
public record JournalEntry(
    String id,
    FileName name,
    Fingerprint content,
    Attempts attempts,
    Attempt last,
    @Nullable Instant dueAt) {

  /** Whether the file belongs in the queue, to be tried again under this id. */
  public boolean isWaiting() {
    return last.result() != Event.SENDING && last.result() != Event.SENT;
  }

  public JournalEntry named(FileName other) {
    return new JournalEntry(id, other, content, attempts, last, dueAt);
  }

  public JournalEntry after(Attempt attempt, Attempts counts, @Nullable Instant due) {
    return new JournalEntry(id, name, content, counts, attempt, due);
  }

  public String toJson() {
    return JsonText.line(
        json -> {
          json.write("id", id)
              .write("name", name.escaped())
              .write("size", content.version().size())
              .write("modified", content.version().modifiedNanos())
              .write("sha256", content.sha256())
              .write("result", last.result().label())
              .write("time", last.time().toEpochMilli())
              .write("execution", last.execution())
              .write("gateway", last.gateway())
              .write("hold", last.holdInDoubt())
              .write("reason", last.reason());
          JsonText.optional(json, "gatewayId", last.gatewayId());
          JsonText.optional(json, "dueAt", dueAt);
          attempts.writeTo(json);
        });
  }

  public static JournalEntry from(JsonObject json) {
    FileVersion version =
        new FileVersion(JsonText.number(json, "size"), JsonText.number(json, "modified"));
    Attempt last =
        new Attempt(
            Event.labelled(json.getString("result")),
            Instant.ofEpochMilli(JsonText.number(json, "time")),
            JsonText.number(json, "execution"),
            json.getString("gateway"),
            json.getBoolean("hold"),
            json.getString("reason"),
            JsonText.text(json, "gatewayId"));
    return new JournalEntry(
        json.getString("id"),
        new FileName(json.getString("name")),
        new Fingerprint(version, json.getString("sha256")),
        Attempts.from(json),
        last,
        JsonText.instant(json, "dueAt"));
  }
}
