package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonGenerator;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Consumer;
import org.textspool.format.MessageReader;
import org.textspool.search.Page;
import org.textspool.util.BadInputException;
import org.textspool.util.Bulkhead;
import org.textspool.util.JsonText;

/** The JSON of requests and responses. */
final class Bodies {
  static final String TYPE = "application/json;charset=UTF-8";
  private static final int MOST_SHOWN = 10_000;

  private static final int MOST_LARGE_BYTES = 2 * 1024 * 1024;

  /** Parsed JSON can take thirty times its size, which the heap has room for only twice. */
  private static final Bulkhead LARGE = new Bulkhead(2, Duration.ofSeconds(2), "large requests");

  /** Makes an answer of a body. */
  interface Use {
    String of(byte[] body) throws IOException, BadInputException;
  }

  private Bodies() {}

  static Response.ResponseBuilder json(Consumer<JsonGenerator> members) {
    return Response.ok(JsonText.line(members), TYPE);
  }

  /** Streamed, since a long list as one text would take several times its memory. */
  static Response view(Object view) {
    StreamingOutput json = out -> JsonText.write(view, out);
    return Response.ok(json, TYPE).build();
  }

  static Response created(String json) {
    return Response.ok(json, TYPE).status(Response.Status.CREATED).build();
  }

  /** Reads a body of up to {@link #MOST_LARGE_BYTES}, and uses it. */
  static String large(InputStream body, Use use) throws IOException, BadInputException {
    return large(body, MOST_LARGE_BYTES, use);
  }

  static String large(InputStream body, int limit, Use use) throws IOException, BadInputException {
    try (Bulkhead.Slot slot = LARGE.slot()) {
      return use.of(bytes(slot.past(MessageReader.MAX_BYTES, body), limit));
    }
  }

  /** Relative to the request, since a proxy may have given the API another host and path. */
  static String location(UriInfo request, String route) {
    long depth = request.getPath(false).chars().skip(1).filter(each -> each == '/').count();
    return "../".repeat((int) depth) + route;
  }

  static Problem tooLarge(int limit) {
    return new Problem(413, "the body is over " + limit / 1024 + " KiB");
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
    return text.isBlank()
        ? JsonValue.EMPTY_JSON_OBJECT
        : JsonText.parse(text)
            .orElseThrow(
                () ->
                    new Problem(
                        400,
                        "the body is not one JSON object, or is nested over "
                            + JsonText.DEEPEST
                            + " deep"));
  }

  static String text(JsonValue value) {
    return value instanceof JsonString text ? text.getString() : value.toString();
  }

  static int limit(int asked) {
    if (asked < 1 || asked > MOST_SHOWN) {
      throw new Problem(400, "limit must be from 1 to " + MOST_SHOWN);
    }
    return asked;
  }

  static Page page(int offset, int limit) throws BadInputException {
    return Page.of(offset, limit(limit));
  }
}
