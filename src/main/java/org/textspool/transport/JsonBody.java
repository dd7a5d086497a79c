package org.textspool.transport;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import java.io.StringReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A gateway's JSON, read by pointers. Whatever is missing or broken reads as empty. */
public final class JsonBody {
  static final JsonBody NONE = new JsonBody(JsonValue.NULL);

  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

  private final JsonValue value;

  private JsonBody(JsonValue value) {
    this.value = value;
  }

  static boolean looksLike(String text) {
    return text.startsWith("{") || text.startsWith("[");
  }

  static JsonBody of(String text) {
    if (!looksLike(text)) {
      return NONE;
    }
    try (JsonReader reader = JsonSupport.READERS.createReader(new StringReader(text))) {
      return new JsonBody(reader.read());
    } catch (RuntimeException | StackOverflowError e) {
      // The parser has no one exception for broken, overlong and too deep.
      return NONE;
    }
  }

  /** The value at a pointer such as {@code /messages/0/status}, as text. */
  public String at(String pointer) {
    return textOf(find(pointer));
  }

  /** The values at these pointers, with blanks between them. */
  public String joined(String... pointers) {
    return Arrays.stream(pointers)
        .map(this::at)
        .filter(found -> !found.isEmpty())
        .collect(Collectors.joining(" "));
  }

  JsonBody within(String pointer) {
    return new JsonBody(find(pointer));
  }

  public boolean hasArrayAt(String pointer) {
    return find(pointer) instanceof JsonArray;
  }

  /** The elements of the array at a pointer. */
  public List<JsonBody> each(String pointer) {
    return find(pointer) instanceof JsonArray array
        ? array.stream().map(JsonBody::new).toList()
        : List.of();
  }

  /** Whether it is more than one object of plain values. */
  boolean isNested() {
    if (!(value instanceof JsonObject object)) {
      return true;
    }
    for (JsonValue member : object.values()) {
      if (member instanceof JsonStructure) {
        return true;
      }
    }
    return false;
  }

  /** The members at the top, as text. */
  Map<String, String> members() {
    Map<String, String> members = new HashMap<>();
    if (value instanceof JsonObject object) {
      object.forEach((name, member) -> members.put(name, textOf(member)));
    }
    return members;
  }

  private static String textOf(JsonValue value) {
    if (value instanceof JsonString text) {
      return text.getString();
    }
    return value.equals(JsonValue.NULL) ? "" : value.toString();
  }

  /** Not by JsonPointer, which throws for each step that is missing, at a cost for every reply. */
  private JsonValue find(String pointer) {
    JsonValue found = value;
    for (int from = 1; from <= pointer.length() && found instanceof JsonStructure parent; ) {
      int slash = pointer.indexOf('/', from);
      int to = slash < 0 ? pointer.length() : slash;
      found = child(parent, pointer.substring(from, to).replace("~1", "/").replace("~0", "~"));
      if (slash < 0) {
        return found;
      }
      from = to + 1;
    }
    return pointer.isEmpty() ? value : JsonValue.NULL;
  }

  private static JsonValue child(JsonStructure parent, String step) {
    if (parent instanceof JsonArray array) {
      int index = INDEX.matcher(step).matches() ? Integer.parseInt(step) : -1;
      return index >= 0 && index < array.size() ? array.get(index) : JsonValue.NULL;
    }
    return parent.asJsonObject().getOrDefault(step, JsonValue.NULL);
  }
}
