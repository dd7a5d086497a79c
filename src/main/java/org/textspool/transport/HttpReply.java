package org.textspool.transport;

import jakarta.json.JsonArray;
import jakarta.json.JsonException;
import jakarta.json.JsonPointer;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import java.io.StringReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A gateway's HTTP reply. */
public final class HttpReply {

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

  /**
   * The value at a JSON pointer such as {@code /messages/0/status}, as text; empty if there is
   * none.
   */
  public String at(String pointer) {
    JsonValue value = find(pointer);
    if (value instanceof JsonString text) {
      return text.getString();
    }
    return value.equals(JsonValue.NULL) ? "" : value.toString();
  }

  /** The length of the array at a JSON pointer, or 0 if there is none. */
  public int lengthAt(String pointer) {
    return find(pointer) instanceof JsonArray array ? array.size() : 0;
  }

  /** The values at these paths as a reason, or the whole body if it has none of them. */
  public String describe(String... paths) {
    String found =
        Arrays.stream(paths)
            .map(this::at)
            .filter(v -> !v.isEmpty())
            .collect(Collectors.joining(" "));
    String said = found.isEmpty() ? body : found;
    return "HTTP " + status + (said.isEmpty() ? "" : ": " + said);
  }

  private JsonValue find(String pointer) {
    if (!(json() instanceof JsonStructure root)) {
      return JsonValue.NULL;
    }
    JsonPointer place = JsonSupport.PROVIDER.createPointer(pointer);
    try {
      return place.containsValue(root) ? place.getValue(root) : JsonValue.NULL;
    } catch (JsonException e) {
      // Even containsValue throws where a step before the last is missing.
      return JsonValue.NULL;
    }
  }

  private JsonValue json() {
    if (json == null) {
      json = JsonValue.NULL;
      if (body.startsWith("{") || body.startsWith("[")) {
        try (JsonReader reader = JsonSupport.READERS.createReader(new StringReader(body))) {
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
