package org.textspool.spool;

import jakarta.json.JsonObject;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Attempts;
import org.textspool.message.FileName;
import org.textspool.util.JsonText;

/**
 * Why a message is in {@code failed/} or {@code held/}, and what a retry needs to know of its past.
 *
 * @param sha256 of the file, so that a retry keeps the id only for unchanged content
 * @param boundTo the only gateway that it may use; empty or null for any
 */
public record ReasonFile(
    String id,
    Instant time,
    String reason,
    Attempts attempts,
    String sha256,
    @Nullable String boundTo) {
  private static final Pattern ID = Pattern.compile(FileName.ID);

  String toJson(FileName file) {
    return JsonText.pretty(
        json -> {
          json.write("reason", reason)
              .write("file", file.original().toString())
              .write("id", id)
              .write("time", time.toString())
              .write("sha256", sha256);
          attempts.writeTo(json);
          JsonText.optional(json, "boundTo", attempts.inDoubt() > 0 ? boundTo : null);
        });
  }

  /** Empty for one that is damaged. Producers can write these, and the id becomes a file's name. */
  static Optional<ReasonFile> from(JsonObject json) {
    try {
      Instant time = JsonText.instant(json, "time");
      String id = json.getString("id", "");
      return time == null || !ID.matcher(id).matches()
          ? Optional.empty()
          : Optional.of(
              new ReasonFile(
                  id,
                  time,
                  json.getString("reason", ""),
                  Attempts.from(json),
                  json.getString("sha256", ""),
                  JsonText.text(json, "boundTo")));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
