package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonGenerator;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.textspool.format.MessageReader;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/** The JSON of requests and responses. */
final class Bodies {
  static final String TYPE = "application/json;charset=UTF-8";
  private static final int MOST_SHOWN = 10_000;

  private static final int MOST_LARGE_BYTES = 2 * 1024 * 1024;

  /** Parsed JSON can take thirty times its size, which the heap has room for only twice. */
  private static final Semaphore LARGE_AT_ONCE = new Semaphore(2, true);

  /** Makes an answer of a body. */
  interface Use {
    String of(byte[] body) throws IOException, BadInputException;
  }

  private Bodies() {}

  static Response.ResponseBuilder json(Consumer<JsonGenerator> members) {
    return Response.ok(JsonText.line(members), TYPE);
  }

  static Response.ResponseBuilder view(Object view) {
    return Response.ok(JsonText.of(view), TYPE);
  }

  /** Reads a body of up to {@link #MOST_LARGE_BYTES}, and uses it. */
  static String large(InputStream body, Use use) throws IOException, BadInputException {
    return large(body, MOST_LARGE_BYTES, use);
  }

  static String large(InputStream body, int limit, Use use) throws IOException, BadInputException {
    byte[] start = body.readNBytes(MessageReader.MAX_BYTES + 1);
    if (start.length <= MessageReader.MAX_BYTES) {
      return use.of(start);
    }
    if (!takeTurn()) {
      throw new Problem(Response.Status.SERVICE_UNAVAILABLE, "other large requests are being read");
    }
    try {
      return use.of(bytes(new SequenceInputStream(new ByteArrayInputStream(start), body), limit));
    } finally {
      LARGE_AT_ONCE.release();
    }
  }

  static Problem tooLarge(int limit) {
    return new Problem(
        Response.Status.REQUEST_ENTITY_TOO_LARGE, "the body is over " + limit / 1024 + " KiB");
  }

  private static boolean takeTurn() {
    try {
      return LARGE_AT_ONCE.tryAcquire(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  static byte[] bytes(InputStream body, int limit) throws IOException {
    byte[] bytes = body.readNBytes(limit + 1);
    if (bytes.length > limit) {
      throw tooLarge(limit);
    }
    return bytes;
  }

  /** No body counts as an empty object. */
  static JsonObject object(InputStream body) throws IOException {
    return object(bytes(body, MessageReader.MAX_BYTES));
  }

  static JsonObject object(byte[] body) {
    String text = new String(body, UTF_8);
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
