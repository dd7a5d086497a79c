package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/** A gateway's request to us, whose fields may be in its query, in a form or in JSON. */
public final class Call {
  private final Head head;
  private final byte[] body;
  private final FormFields query;
  private final FormFields form;
  private final JsonBody json;
  private final Map<String, String> members;

  /**
   * What is known of a call before its body is read.
   *
   * @param url as the gateway called it, without the query
   * @param query as it was sent, still percent-encoded
   * @param headers the value for a name in any case, or else an empty text
   */
  public record Head(String url, String query, UnaryOperator<String> headers, Instant arrival) {
    @Override
    public String toString() {
      return url;
    }
  }

  Call(Head head, byte[] body) throws BadInputException {
    this.head = head;
    this.body = body;
    String text = new String(body, UTF_8).strip();
    query = new FormFields(head.query());
    form = new FormFields(JsonBody.looksLike(text) ? "" : new String(body, ISO_8859_1));
    json = JsonBody.of(text);
    members = json.members();
  }

  public Head head() {
    return head;
  }

  public String header(String name) {
    return head.headers().apply(name);
  }

  public byte[] body() {
    return body.clone();
  }

  public FormFields form() {
    return form;
  }

  public boolean hasJson() {
    return !json.equals(JsonBody.NONE);
  }

  public JsonBody json() {
    return json;
  }

  /** A field of the body, or else of the query. */
  public Optional<byte[]> bytes(String name) {
    return form.bytes(name)
        .or(() -> Optional.ofNullable(members.get(name)).map(text -> text.getBytes(UTF_8)))
        .or(() -> query.bytes(name));
  }

  /** A field as UTF-8; empty if there is none. */
  public String text(String name) {
    return bytes(name).map(value -> new String(value, UTF_8)).orElse("");
  }

  /** A field as a whole number; 0 if it is none. */
  public int number(String name) {
    return numberIn(text(name));
  }

  public String require(String name) throws BadInputException {
    return required(name, text(name));
  }

  /** Every field by name, wherever it came. */
  public SortedMap<String, String> fields() {
    SortedMap<String, String> all = new TreeMap<>(members);
    Stream.of(query, form)
        .flatMap(fields -> fields.sorted().keySet().stream())
        .forEach(name -> all.put(name, text(name)));
    return all;
  }

  public static int numberIn(String text) {
    return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
  }

  public static String required(String name, String value) throws BadInputException {
    if (value.isEmpty()) {
      throw new BadInputException("the call has no " + name);
    }
    return value;
  }

  /** Null for a time that is missing or spelt otherwise, which is no reason to lose a message. */
  public static @Nullable Instant timeIn(String text, DateTimeFormatter format) {
    try {
      return format.parse(text, Instant::from);
    } catch (DateTimeException e) {
      return null;
    }
  }
}
