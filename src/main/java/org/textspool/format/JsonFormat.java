package org.textspool.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonParser;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.message.Teams;
import org.textspool.util.BadInputException;
import org.textspool.util.Durations;
import org.textspool.util.JsonText;

/** textspool's own format: one JSON object. */
public final class JsonFormat {
  /** The numbers that a generator writes just as they were read. */
  private static final Pattern PLAIN_NUMBER =
      Pattern.compile("(0|-?[1-9][0-9]{0,29})(\\.[0-9]{1,6})?");

  private JsonFormat() {}

  /** The file that is read as this message again. */
  public static byte[] write(Message message) {
    return (JsonText.line(json -> write(message, json)) + "\n").getBytes(UTF_8);
  }

  private static void write(Message message, JsonGenerator json) {
    Schedule schedule = message.schedule();
    Priority priority = schedule.priority();
    Message.Options options = message.options();
    json.write("to", typed(message.to())).write("text", message.text());
    JsonText.optional(json, "from", message.from());
    JsonText.optional(json, "ref", message.ref());
    JsonText.optional(
        json,
        "priority",
        priority == Priority.NORMAL ? null : priority.name().toLowerCase(Locale.ROOT));
    JsonText.optional(json, "sendAt", schedule.sendAt());
    JsonText.optional(json, "expiresAt", schedule.expiresAt());
    JsonText.optional(
        json, "expiresIn", schedule.validity() == null ? null : typed(schedule.validity()));
    JsonText.optional(json, "timeZone", schedule.zone() == null ? null : schedule.zone().getId());
    JsonText.optional(json, "gateway", message.gateway());
    JsonText.optional(json, "dedupKey", options.dedupKey());
    JsonText.optional(json, "alertKey", options.alertKey());
    JsonText.optional(
        json,
        "transliterate",
        options.transliterate() == null ? null : options.transliterate().label());
    Teams.write(json, options.team());
    if (message.flash()) {
      json.write("flash", true);
    }
    if (options.cut()) {
      json.write("cut", true);
    }
    if (!options.fields().isEmpty()) {
      json.writeStartObject("fields");
      new TreeMap<>(options.fields()).forEach(json::write);
      json.writeEnd();
    }
  }

  /** A file that has been read, with another recipient and all else that its producer wrote. */
  static byte[] readdressed(byte[] content, List<String> to) throws BadInputException {
    StringWriter file = new StringWriter();
    try (JsonParser from = JsonMembers.parser(content);
        JsonGenerator json = JsonText.PROVIDER.createGenerator(file)) {
      from.next();
      json.writeStartObject()
          .write(
              "to",
              to.size() == 1
                  ? JsonText.PROVIDER.createValue(to.get(0))
                  : JsonText.PROVIDER.createArrayBuilder(to).build());
      while (from.next() == JsonParser.Event.KEY_NAME) {
        if (Members.plain(from.getString()).equals("to")) {
          JsonMembers.skip(from, from.next());
        } else {
          json.writeKey(from.getString());
          copy(from.next(), from, json);
        }
      }
      json.writeEnd();
    }
    return (file + "\n").getBytes(UTF_8);
  }

  static String typed(Recipient recipient) {
    return (recipient.isShortCode() ? "s" : "") + recipient;
  }

  private static String typed(Duration duration) {
    String brief = Durations.format(duration);
    return Durations.parse(brief).equals(duration)
        ? brief
        : duration.toDays() + "d" + duration.minusDays(duration.toDays()).toMillis() + "ms";
  }

  private static void copy(JsonParser.Event kind, JsonParser from, JsonGenerator to) {
    switch (kind) {
      case START_OBJECT -> copyContent(from, to.writeStartObject());
      case START_ARRAY -> copyContent(from, to.writeStartArray());
      case KEY_NAME -> to.writeKey(from.getString());
      case VALUE_NUMBER -> {
        if (PLAIN_NUMBER.matcher(from.getString()).matches()) {
          to.write(new BigDecimal(from.getString()));
        } else {
          to.write(from.getString());
        }
      }
      default -> to.write(from.getValue());
    }
  }

  private static void copyContent(JsonParser from, JsonGenerator to) {
    for (JsonParser.Event kind = from.next();
        kind != JsonParser.Event.END_OBJECT && kind != JsonParser.Event.END_ARRAY;
        kind = from.next()) {
      copy(kind, from, to);
    }
    to.writeEnd();
  }
}
