package org.textspool.message;

import jakarta.json.stream.JsonGenerator;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;
import org.textspool.util.Times;

/**
 * A person's order that nothing more is to go. With neither a gateway nor a team it holds for the
 * whole queue, and with both for that team's messages through that gateway.
 *
 * @param reason may be empty
 */
public record Pause(
    @Nullable String gateway, @Nullable String team, String by, String reason, Instant since) {

  public static Pause ofQueue(String by, String reason, Instant since) {
    return new Pause(null, null, by, reason, since);
  }

  public boolean coversAll() {
    return gateway == null && team == null;
  }

  public boolean hasScopeOf(Pause other) {
    return Objects.equals(gateway, other.gateway) && Objects.equals(team, other.team);
  }

  /** Whether it stops a message of that team from going through that gateway. */
  public boolean covers(String through, @Nullable String of) {
    return (gateway == null || gateway.equals(through)) && (team == null || team.equals(of));
  }

  /** What it holds for, in a sentence. */
  public String scope() {
    if (team == null) {
      return gateway == null ? "the queue" : "gateway " + gateway;
    }
    return "team " + team + (gateway == null ? "" : " on gateway " + gateway);
  }

  public String describe(Times times) {
    return "%s was paused by %s at %s%s"
        .formatted(scope(), by, times.of(since), reason.isEmpty() ? "" : ": " + reason);
  }

  public void writeTo(JsonGenerator json) {
    JsonText.optional(json, "gateway", gateway);
    JsonText.optional(json, "team", team);
    json.write("by", by).write("reason", reason).write("since", since.toString());
  }
}
