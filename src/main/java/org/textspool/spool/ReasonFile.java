package org.textspool.spool;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.Optional;
import org.textspool.message.FileName;
import org.textspool.util.JsonText;

/**
 * Why a message is in {@code failed/} or {@code held/}.
 *
 * @param sha256 of the file, so that a retry keeps the id only for unchanged content
 */
public record ReasonFile(String id, Instant time, String reason, Attempts attempts, String sha256) {
  String toJson(FileName file) {
    return JsonText.pretty(
        json -> {
          json.write("reason", reason)
              .write("file", file.original().toString())
              .write("id", id)
              .write("time", time.toString())
              .write("sha256", sha256);
          attempts.writeTo(json);
        });
  }

  static Optional<ReasonFile> from(JsonObject json) {
    Instant time = JsonText.instant(json, "time");
    String id = JsonText.text(json, "id");
    if (time == null || id == null) {
      return Optional.empty();
    }
    return Optional.of(
        new ReasonFile(
            id,
            time,
            json.getString("reason", ""),
            Attempts.from(json),
            json.getString("sha256", "")));
  }
}
