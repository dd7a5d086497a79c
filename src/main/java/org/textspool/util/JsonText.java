package org.textspool.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonException;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonReaderFactory;
import jakarta.json.JsonString;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbException;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonGeneratorFactory;
import jakarta.json.stream.JsonParser;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/** JSON objects as text, through one provider: looking it up costs more than a message does. */
public final class JsonText {
  /** Parsing and printing recurse, on small stacks. */
  public static final int DEEPEST = 100;

  public static final JsonProvider PROVIDER = JsonProvider.provider();
  private static final JsonGeneratorFactory COMPACT = PROVIDER.createGeneratorFactory(Map.of());
  private static final JsonGeneratorFactory PRETTY =
      PROVIDER.createGeneratorFactory(Map.of(JsonGenerator.PRETTY_PRINTING, true));
  private static final JsonReaderFactory READERS =
      PROVIDER.createReaderFactory(Map.of("org.eclipse.parsson.maxDepth", DEEPEST + 2));

  /** Apart, so that JSON-B is loaded only by those who use it. */
  private static final class Binding {
    static final Jsonb JSONB = JsonbBuilder.newBuilder().withProvider(PROVIDER).build();
  }

  private JsonText() {}

  /** A record as one object on one line, without its null members. */
  public static String of(Object view) {
    return Binding.JSONB.toJson(view);
  }

  public static void write(Object view, OutputStream out) {
    Binding.JSONB.toJson(view, out);
  }

  /** One object on one line. */
  public static String line(Consumer<JsonGenerator> members) {
    return write(COMPACT, members);
  }

  public static JsonObject object(Consumer<JsonGenerator> members) {
    return parse(line(members)).orElseThrow();
  }

  public static String pretty(Consumer<JsonGenerator> members) {
    return write(PRETTY, members).strip() + "\n";
  }

  /** Empty if the text is not a whole JSON object, as after a write that was cut off. */
  public static Optional<JsonObject> parse(String text) {
    try (JsonReader reader = READERS.createReader(new StringReader(text))) {
      return Optional.of(reader.readObject());
    } catch (RuntimeException e) {
      // The parser has no one exception for broken, overlong and too deep.

      return Optional.empty();
    }
  }

  /**
   * For a text that may be too long to hold. Left alone, Parsson stops at 15 million characters.
   */
  public static JsonParser parser(Reader text) {
    return PROVIDER
        .createParserFactory(Map.of("org.eclipse.parsson.maxParsingLimit", Integer.MAX_VALUE))
        .createParser(text);
  }

  /** The reverse of {@link #of}. Empty if the text does not fit the record. */
  public static <T> Optional<T> parse(String text, Class<T> type) {
    try {
      return Optional.ofNullable(Binding.JSONB.fromJson(text, type));
    } catch (JsonbException | JsonException e) {
      return Optional.empty();
    }
  }

  /** Empty also if there is no such file. */
  public static Optional<JsonObject> read(Path file) throws IOException {
    try {
      return parse(new String(Files.readAllBytes(file), UTF_8));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** A copy with one more member. */
  public static JsonObject with(JsonObject json, String name, String value) {
    return PROVIDER.createObjectBuilder(json).add(name, value).build();
  }

  public static JsonObject without(JsonObject json, String name) {
    return PROVIDER.createObjectBuilder(json).remove(name).build();
  }

  /** Writes the value as a string, and nothing for null. */
  public static void optional(JsonGenerator json, String name, @Nullable Object value) {
    if (value != null) {
      json.write(name, value.toString());
    }
  }

  public static @Nullable String text(JsonObject json, String name) {
    return json.get(name) instanceof JsonString text ? text.getString() : null;
  }

  public static @Nullable Instant instant(JsonObject json, String name) {
    return json.get(name) instanceof JsonString text ? Instant.parse(text.getString()) : null;
  }

  public static long number(JsonObject json, String name) {
    return json.get(name) instanceof JsonNumber number ? number.longValue() : 0;
  }

  private static String write(JsonGeneratorFactory factory, Consumer<JsonGenerator> members) {
    StringBuilderWriter text = new StringBuilderWriter(512);
    try (JsonGenerator json = factory.createGenerator(text)) {
      members.accept(json.writeStartObject());
      json.writeEnd();
    }
    return text.toString();
  }
}
