package org.textspool.app;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.search.MessageView;
import org.textspool.search.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/**
 * One message, as a list gave it.
 *
 * @param name its id, or else the name that it is stored under
 * @param state with the version, only for one that has no id
 */
public record Pick(String name, @Nullable String state, @Nullable String version) {
  /** Takes {@code id}, or else {@code state}, {@code storedAs} and {@code version}. */
  public static Pick from(JsonValue value) throws BadInputException {
    JsonObject json = value instanceof JsonObject object ? object : JsonValue.EMPTY_JSON_OBJECT;
    String id = JsonText.text(json, "id");
    if (id != null) {
      return new Pick(id, null, null);
    }
    String name = JsonText.text(json, "storedAs");
    String state = JsonText.text(json, "state");
    String version = JsonText.text(json, "version");
    if (name == null || state == null || version == null) {
      throw new BadInputException("each message needs its id, or its state, storedAs and version");
    }
    return new Pick(name, state, version);
  }

  static Stream<Pick> naming(StoredMessage item) {
    return Stream.concat(
        Stream.ofNullable(item.id()).map(id -> new Pick(id, null, null)),
        Stream.of(
            new Pick(item.name().toString(), item.state().label(), MessageView.versionOf(item))));
  }
}
