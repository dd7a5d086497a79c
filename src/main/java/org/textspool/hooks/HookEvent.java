package org.textspool.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.textspool.events.EventTypes;
import org.textspool.events.StoredLine;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/**
 * An event as a hook gets it.
 *
 * @param id follows from what happened, so it is the same on every try and node, and for a line
 *     that recovery wrote a second time
 * @param subject the message, gateway or number whose events must stay in order
 */
record HookEvent(String id, String type, String subject, String body, StoredLine line) {
  private static final List<String> IDENTITY =
      List.of("event", "time", "id", "attempt", "execution", "gateway");

  /** Empty for a line that is torn, or is no event. */
  static Optional<HookEvent> of(StoredLine line) {
    return JsonText.parse(line.text())
        .flatMap(
            data -> EventTypes.of(data.getString("event", "")).map(type -> of(line, data, type)));
  }

  private static HookEvent of(StoredLine line, JsonObject data, String type) {
    String identity =
        data.containsKey("id")
            ? IDENTITY.stream()
                .map(member -> String.valueOf(data.get(member)))
                .collect(Collectors.joining(" "))
            : line.text();
    return new HookEvent(
        "evt_" + Sha256.hex(identity.getBytes(UTF_8)).substring(0, 32),
        type,
        data.getString("id", data.getString("gateway", data.getString("to", ""))),
        JsonText.line(
            json ->
                json.write("type", type)
                    .write("timestamp", data.getString("time", ""))
                    .write("data", data)),
        line);
  }
}
