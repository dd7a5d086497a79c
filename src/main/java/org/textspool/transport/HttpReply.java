package org.textspool.transport;

import jakarta.json.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonReaderFactory;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.StringReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A gateway's HTTP reply. */
public final class HttpReply {
  private static final JsonReaderFactory READERS = Json.createReaderFactory(Map.of());
  private final int status;
  private final String body;
  private final boolean whole;
  private final @Nullable Duration retryAfter;
  private @Nullable JsonValue json;

  /**
   * @param whole false if the body was cut off by the gateway, the time-out or the size limit
   */
  HttpReply(int status, String body, boolean whole, @Nullable Duration retryAfter) {
    this.status = status;
    this.body = body.strip();
    this.whole = whole;
    this.retryAfter = retryAfter;
  }

  public int status() {
    return status;
  }

  public boolean isSuccess() {
    return status / 100 == 2;
  }

  public String body() {
    return body;
  }

  public boolean isWhole() {
    return whole;
  }

  public @Nullable Duration retryAfter() {
    return retryAfter;
  }

  /** The value at a path such as {@code /messages/0/status}, as text; empty if there is none. */
  public String at(String path) {
    JsonValue value = json();
    for (String step : path.substring(1).split("/", -1)) {
      if (value instanceof JsonObject object) {
        value = object.get(step);
      } else if (value instanceof JsonArray array && step.matches("[0-9]{1,6}")) {
        value = Integer.parseInt(step) < array.size() ? array.get(Integer.parseInt(step)) : null;
      } else {
        return "";
      }
    }
    if (value instanceof JsonString text) {
      return text.getString();
    }
    return value == null || value.equals(JsonValue.NULL) ? "" : value.toString();
  }

  /** The values at these paths as a reason, or the whole body if it has none of them. */
  public String words(String... paths) {
    String found =
        Arrays.stream(paths)
            .map(this::at)
            .filter(v -> !v.isEmpty())
            .collect(Collectors.joining(" "));
    String said = found.isEmpty() ? body : found;
    return "HTTP " + status + (said.isEmpty() ? "" : ": " + said);
  }

  private JsonValue json() {
    if (json == null) {
      json = JsonValue.NULL;
      if (body.startsWith("{") || body.startsWith("[")) {
        try (JsonReader reader = READERS.createReader(new StringReader(body))) {
          json = reader.read();
        } catch (RuntimeException | StackOverflowError e) {
          // The parser has no one exception for broken, overlong and too deep.
          json = JsonValue.NULL;
        }
      }
    }
    return json;
  }
}
