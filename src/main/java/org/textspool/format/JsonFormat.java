package org.textspool.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonException;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonGeneratorFactory;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import jakarta.json.stream.JsonParsingException;
import java.io.StringReader;
import java.io.StringWriter;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Schedule;
import org.textspool.message.TextFit;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** textspool's own format: one JSON object. */
public final class JsonFormat {
  private static final JsonProvider JSON = JsonProvider.provider();
  private static final JsonParserFactory PARSERS = JSON.createParserFactory(Map.of());
  private static final JsonGeneratorFactory WRITERS = JSON.createGeneratorFactory(Map.of());
  static final int DEEPEST = 100;
  private static final Set<String> KEYS =
      Set.of(
          "to",
          "text",
          "from",
          "ref",
          "priority",
          "sendat",
          "expiresat",
          "flash",
          "gateway",
          "dedupkey");

  private final Numbers numbers;
  private final @Nullable ZoneId zone;
  private final boolean ignoreFrom;

  JsonFormat(Numbers numbers, @Nullable ZoneId zone, boolean ignoreFrom) {
    this.numbers = numbers;
    this.zone = zone;
    this.ignoreFrom = ignoreFrom;
  }

  /** The file that {@link #read} turns into this message again. */
  public static byte[] write(Message message) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    Schedule schedule = message.schedule();
    Priority priority = schedule.priority();
    values.put("to", (message.to().isShortCode() ? "s" : "") + message.to());
    values.put("text", message.text());
    values.put("from", message.from());
    values.put("ref", message.ref());
    values.put(
        "priority", priority == Priority.NORMAL ? null : priority.name().toLowerCase(Locale.ROOT));
    values.put("sendAt", schedule.sendAt());
    values.put("expiresAt", schedule.expiresAt());
    values.put("gateway", message.gateway());
    values.put("dedupKey", message.dedupKey());
    StringWriter file = new StringWriter();
    try (JsonGenerator json = WRITERS.createGenerator(file)) {
      json.writeStartObject();
      values.forEach(
          (key, value) -> Optional.ofNullable(value).ifPresent(v -> json.write(key, v.toString())));
      if (message.flash()) {
        json.write("flash", true);
      }
      json.writeEnd();
    }
    return (file + "\n").getBytes(UTF_8);
  }

  Message read(byte[] content) throws BadInputException {
    return message(
        fields(Decoding.file(content, UTF_8, "save it as UTF-8; charset does not apply to JSON")));
  }

  /** The keys are those of the file, in lower case. */
  Message message(Fields fields) throws BadInputException {
    return new Message(
        fields.require("to", numbers::parse, "\"to\" is missing or empty: add the recipient"),
        fields.require("text", Values::text, "\"text\" is missing or empty: add the message"),
        fields.get("from", Values::namedSender).orElse(null),
        fields.get("flash", Values::truth).orElse(false),
        Values.schedule(
            fields.get("priority", Values::priority).orElse(Priority.NORMAL),
            fields.get("sendat", time -> Values.time(time, zone)).orElse(null),
            fields.get("expiresat", time -> Values.time(time, zone)).orElse(null)),
        fields.get("ref", Values::text).orElse(null),
        fields.get("gateway", String::strip).orElse(null),
        fields.notices(),
        new Message.Options(
            fields.get("dedupkey", Values::key).orElse(null), false, null, Map.of()),
        TextFit.NONE);
  }

  private Fields fields(String text) throws BadInputException {
    Fields fields = new Fields();
    try (JsonParser json = PARSERS.createParser(new StringReader(text))) {
      if (json.next() != JsonParser.Event.START_OBJECT) {
        throw new BadInputException(
            "the file is not one JSON object: write {\"to\": ..., \"text\": ...}, one to a file");
      }
      while (json.next() == JsonParser.Event.KEY_NAME) {
        member(json, fields);
      }
      if (json.hasNext()) {
        throw new JsonParsingException("more follows", json.getLocation());
      }
      return fields;
    } catch (JsonException | NoSuchElementException e) {
      long line = e instanceof JsonParsingException p ? p.getLocation().getLineNumber() : -1;
      throw new BadInputException(
          (line > 0 ? "line " + line + ": " : "")
              + "this is not one whole JSON object: look for a missing or curly quote, a stray"
              + " comma, a line break inside a text, a comment, a code fence, or a file that was"
              + " cut off");
    }
  }

  private void member(JsonParser json, Fields fields) throws BadInputException {
    String name = json.getString();
    String key = KEYS.contains(name) ? name : plain(name);
    JsonParser.Event kind = json.next();
    if (!KEYS.contains(key)) {
      fields.notice(IgnoredKeys.notice(name, key));
      skip(json, kind);
      return;
    }
    if (ignoreFrom && key.equals("from")) {
      skip(json, kind);
      return;
    }
    String place = '"' + name + '"';
    switch (kind) {
      case VALUE_STRING, VALUE_NUMBER -> fields.put(key, place, json.getString());
      case VALUE_NULL -> fields.put(key, place, "");
      case VALUE_TRUE, VALUE_FALSE -> {
        if (!key.equals("flash")) {
          throw new BadInputException(place + ": give a text in quotes, not true or false");
        }
        fields.put(key, place, String.valueOf(kind == JsonParser.Event.VALUE_TRUE));
      }
      default -> throw new BadInputException(place + ": give one value, not a list or an object");
    }
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "").replace(" ", "");
  }

  private static void skip(JsonParser json, JsonParser.Event first) throws BadInputException {
    int depth = 0;
    for (JsonParser.Event event = first; ; event = json.next()) {
      depth +=
          switch (event) {
            case START_ARRAY, START_OBJECT -> 1;
            case END_ARRAY, END_OBJECT -> -1;
            default -> 0;
          };
      if (depth > DEEPEST) {
        throw new BadInputException("the JSON is nested over " + DEEPEST + " deep: flatten it");
      }
      if (depth == 0) {
        return;
      }
    }
  }
}
