package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonGenerator;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.textspool.format.MessageReader;
import org.textspool.util.JsonText;

/** The JSON of requests and responses. */
final class Bodies {
  private static final String TYPE = "application/json;charset=UTF-8";
  private static final int MOST_SHOWN = 10_000;

  private Bodies() {}

  static Response.ResponseBuilder json(Consumer<JsonGenerator> members) {
    return Response.ok(JsonText.line(members), TYPE);
  }

  static Response.ResponseBuilder view(Object view) {
    return Response.ok(JsonText.of(view), TYPE);
  }

  static byte[] bytes(InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(MessageReader.MAX_BYTES + 1);
    if (bytes.length > MessageReader.MAX_BYTES) {
      throw new Problem(
          Response.Status.REQUEST_ENTITY_TOO_LARGE,
          "the body is over " + MessageReader.MAX_BYTES / 1024 + " KiB");
    }
    return bytes;
  }

  /** No body counts as an empty object. */
  static JsonObject object(InputStream body) throws IOException {
    String text = new String(bytes(body), UTF_8);
    Problem malformed = new Problem(Response.Status.BAD_REQUEST, "the body is not one JSON object");
    try {
      return text.isBlank()
          ? JsonValue.EMPTY_JSON_OBJECT
          : JsonText.parse(text).orElseThrow(() -> malformed);
    } catch (RuntimeException e) {
      // The parser has no one exception for broken, overlong and too deep.
      throw malformed;
    }
  }

  static String text(JsonValue value) {
    return value instanceof JsonString text ? text.getString() : value.toString();
  }

  static int limit(int asked) {
    if (asked < 1 || asked > MOST_SHOWN) {
      throw new Problem(Response.Status.BAD_REQUEST, "limit must be from 1 to " + MOST_SHOWN);
    }
    return asked;
  }
}
