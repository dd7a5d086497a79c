package org.textspool.hooks;

import jakarta.json.JsonObject;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.events.EventTypes;
import org.textspool.store.DlrRequests;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/**
 * An event as a hook gets it.
 *
 * @param id follows from what happened, so it is the same on every try and node
 * @param dlrUrl where Kannel would report it; not in the body, since it may hold a secret
 */
public record HookEvent(String id, String type, String body, @Nullable URI dlrUrl) {
  private static final List<String> IDENTITY =
      List.of("event", "time", "id", "attempt", "execution", "gateway");

  /** From the data that the outbox has. */
  public static HookEvent of(String stored) {
    JsonObject data = JsonText.parse(stored).orElseThrow();
    String type = EventTypes.of(data.getString("event")).orElseThrow();
    String identity =
        data.containsKey("id")
            ? IDENTITY.stream()
                .map(member -> String.valueOf(data.get(member)))
                .collect(Collectors.joining(" "))
            : stored;
    JsonObject shown = JsonText.without(data, DlrRequests.URL);
    return new HookEvent(
        "evt_" + Sha256.hex(identity).substring(0, 32),
        type,
        JsonText.line(
            json ->
                json.write("type", type)
                    .write("timestamp", data.getString("time"))
                    .write("data", shown)),
        data.containsKey(DlrRequests.URL) ? DlrUrl.filled(data) : null);
  }
}
