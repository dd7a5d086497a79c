package org.textspool.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonException;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import jakarta.json.stream.JsonParserFactory;
import jakarta.json.stream.JsonParsingException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.textspool.message.Teams;
import org.textspool.message.Transliteration;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import org.textspool.util.JsonText;

/** Takes one JSON object apart into a message's members. */
final class JsonMembers {
  static final int DEEPEST = JsonText.DEEPEST;

  private static final JsonParserFactory PARSERS = JsonText.PROVIDER.createParserFactory(Map.of());
  private static final Set<String> KEYS =
      Set.of(
          "to",
          "text",
          "from",
          "ref",
          "priority",
          "sendat",
          "expiresat",
          "expiresin",
          "flash",
          "gateway",
          "dedupkey",
          "alertkey");

  private final Members members = new Members();
  private final JsonParser json;
  private final boolean ignoreFrom;

  private JsonMembers(JsonParser json, boolean ignoreFrom) {
    this.json = json;
    this.ignoreFrom = ignoreFrom;
  }

  static JsonParser parser(byte[] content) throws BadInputException {
    return PARSERS.createParser(
        new StringReader(
            Decoding.file(content, UTF_8, "save it as UTF-8; charset does not apply to JSON")));
  }

  static Members of(byte[] content, boolean ignoreFrom) throws BadInputException {
    try (JsonParser json = parser(content)) {
      return new JsonMembers(json, ignoreFrom).object();
    } catch (JsonException | NoSuchElementException e) {
      long line = e instanceof JsonParsingException p ? p.getLocation().getLineNumber() : -1;
      throw new BadInputException(
          (line > 0 ? "line " + line + ": " : "")
              + "this is not one whole JSON object: look for a missing or curly quote, a stray"
              + " comma, a line break inside a text, a comment, a code fence, or a file that was"
              + " cut off");
    }
  }

  static String teamIn(byte[] content) throws BadInputException {
    return of(content, true).values().get("team", Teams::named).orElse(Teams.NONE);
  }

  /** Passes over the value that began with this event. */
  static void skip(JsonParser json, Event first) throws BadInputException {
    int depth = 0;
    for (Event event = first; ; event = json.next()) {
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

  private Members object() throws BadInputException {
    if (json.next() != Event.START_OBJECT) {
      throw new BadInputException(
          "the file is not one JSON object: write {\"to\": ..., \"text\": ...}, one to a file");
    }
    while (json.next() == Event.KEY_NAME) {
      member(json.getString(), json.next());
    }
    if (json.hasNext()) {
      throw new JsonParsingException("more follows", json.getLocation());
    }
    return members;
  }

  private void member(String name, Event kind) throws BadInputException {
    String key = KEYS.contains(name) ? name : Members.plain(name);
    String place = '"' + name + '"';
    if (ignoreFrom && key.equals("from")) {
      skip(json, kind);
    } else if (key.equals("to") && kind == Event.START_ARRAY) {
      recipients(place);
    } else if (key.equals("fields") && kind == Event.START_OBJECT) {
      fields();
    } else if (isOurs(name, key, kind)) {
      members.values().put(key, place, value(key, place, kind));
    } else {
      members.values().notice(IgnoredKeys.notice(name, key));
      skip(json, kind);
    }
  }

  /** Some producers have keys of their own with these names, so another type is no fault. */
  private boolean isOurs(String name, String key, Event kind) {
    boolean text = kind == Event.VALUE_STRING;
    return switch (key) {
      case "cut" -> isTruth(kind);
      case "transliterate" -> text && Transliteration.labelled(json.getString()) != null;
      case "timezone" ->
          text && (name.equals("timeZone") || Values.zoneIfAny(json.getString()).isPresent());
      case "team" -> text;
      default -> KEYS.contains(key);
    };
  }

  private String value(String key, String place, Event kind) throws BadInputException {
    if (isTruth(kind) && !key.equals("flash") && !key.equals("cut")) {
      throw new BadInputException(place + ": give a text in quotes, not true or false");
    }
    if (kind == Event.START_ARRAY || kind == Event.START_OBJECT) {
      throw new BadInputException(place + ": give one value, not a list or an object");
    }
    return text(kind);
  }

  private void recipients(String place) throws BadInputException {
    List<String> typed = new ArrayList<>();
    for (Event kind = json.next(); kind != Event.END_ARRAY; kind = json.next()) {
      typed.add(text(kind));
    }
    // So that a second "to" is noticed, and an array of one is read as that one.
    members.values().put("to", place, String.join(", ", typed));
    members.recipients().clear();
    members.recipients().addAll(typed);
  }

  private void fields() throws BadInputException {
    while (json.next() == Event.KEY_NAME) {
      members.putField(json.getString(), text(json.next()));
    }
  }

  /** Empty for null, an array or an object. */
  private String text(Event kind) throws BadInputException {
    if (kind == Event.VALUE_STRING || kind == Event.VALUE_NUMBER) {
      return json.getString();
    }
    skip(json, kind);
    return isTruth(kind) ? String.valueOf(kind == Event.VALUE_TRUE) : "";
  }

  private static boolean isTruth(Event kind) {
    return kind == Event.VALUE_TRUE || kind == Event.VALUE_FALSE;
  }
}
