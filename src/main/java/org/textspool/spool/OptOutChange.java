package org.textspool.spool;

import jakarta.json.JsonObject;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Recipient;
import org.textspool.util.JsonText;

/**
 * One line of textspool's own opt-out list.
 *
 * @param by the operator, or the gateway that the news came through
 * @param statedAt when, by a gateway's clock, the number last asked to stop or to start
 * @param reply the id of the reply that caused it
 */
public record OptOutChange(
    Recipient number,
    Kind kind,
    Instant time,
    Source source,
    String reason,
    String by,
    Instant statedAt,
    @Nullable String reply) {

  /** What the line does to the list. */
  public enum Kind {
    ADDED,
    REMOVED,
    /** Nothing, but a keyword that was sent before this one and arrives later no longer counts. */
    NOTED
  }

  /** Who asked for it. */
  public enum Source {
    STOP,
    START,
    GATEWAY,
    OPERATOR;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The number and the kind come first, where {@link OptOutIndex} finds them without parsing. */
  String toJson() {
    return JsonText.line(
        json -> {
          json.write("number", number.address())
              .write("change", kind.name().toLowerCase(Locale.ROOT))
              .write("time", time.toString())
              .write("source", source.label())
              .write("reason", reason)
              .write("by", by)
              .write("statedAt", statedAt.toString());
          JsonText.optional(json, "reply", reply);
        });
  }

  /** Empty for a line that is damaged. */
  static Optional<OptOutChange> parse(String line) {
    try {
      return JsonText.parse(line).map(OptOutChange::from);
    } catch (IllegalArgumentException | DateTimeException e) {
      return Optional.empty();
    }
  }

  private static OptOutChange from(JsonObject json) {
    return new OptOutChange(
        new Recipient(json.getString("number", "")),
        Kind.valueOf(json.getString("change", "").toUpperCase(Locale.ROOT)),
        Instant.parse(json.getString("time", "")),
        Source.valueOf(json.getString("source", "").toUpperCase(Locale.ROOT)),
        json.getString("reason", ""),
        json.getString("by", ""),
        Instant.parse(json.getString("statedAt", "")),
        JsonText.text(json, "reply"));
  }
}
