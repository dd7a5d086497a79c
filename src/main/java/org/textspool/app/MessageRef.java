package org.textspool.app;

import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.search.MessageView;
import org.textspool.search.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/**
 * One message, as a list gave it. Whatever is given must still be so.
 *
 * @param name its id, or else the name that it is stored under
 * @param inDoubt how many of its attempts were
 */
public record MessageRef(
    String name, @Nullable String state, @Nullable String version, @Nullable Integer inDoubt) {
  /** Takes {@code id}, or else {@code state}, {@code storedAs} and {@code version}. */
  public static MessageRef from(JsonValue value) throws BadInputException {
    JsonObject json = value instanceof JsonObject object ? object : JsonValue.EMPTY_JSON_OBJECT;
    String id = JsonText.text(json, "id");
    String name = id == null ? JsonText.text(json, "storedAs") : id;
    String state = JsonText.text(json, "state");
    String version = JsonText.text(json, "version");
    if (name == null || (id == null && (state == null || version == null))) {
      throw new BadInputException("each message needs its id, or its state, storedAs and version");
    }
    return new MessageRef(
        name,
        state,
        version,
        json.get("inDoubt") instanceof JsonNumber count ? Integer.valueOf(count.intValue()) : null);
  }

  /** Empty if the message is as it was seen. */
  Optional<String> changeIn(StoredMessage item) {
    if (inDoubt != null && inDoubt != item.attempts().inDoubt()) {
      return Optional.of("it has been tried since, and may have arrived");
    } else if (state != null && !state.equals(item.state().label())) {
      return Optional.of("its state is now " + item.state().label());
    }
    return version == null || version.equals(MessageView.versionOf(item))
        ? Optional.empty()
        : Optional.of("its file has changed");
  }
}
