package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Numbers;
import org.textspool.message.FileName;
import org.textspool.message.Recipient;
import org.textspool.util.JsonText;

/**
 * What a file that makes no message says, so that a person can tell whose it is.
 *
 * @param text a JSON file's text, or else the start of the whole file
 */
public record RawContent(@Nullable String to, @Nullable String ref, String text) {
  private static final int MOST_CHARACTERS = 2000;
  private static final Pattern TO_HEADER = Pattern.compile("(?im)^to:\\h*(.{1,80})");
  private static final Pattern GAMMU_NAME =
      Pattern.compile("OUT(?:[A-Z]?(?:\\d{8}_\\d{6}_\\d+)?_)?(\\+?\\d+)[._].*");

  static RawContent of(String content, FileName name) {
    JsonObject json = JsonText.parse(content).orElse(JsonValue.EMPTY_JSON_OBJECT);
    JsonValue to = json.get("to");
    Matcher header = TO_HEADER.matcher(content);
    Matcher named = GAMMU_NAME.matcher(name.original().toString());
    String recipient = named.matches() ? named.group(1) : null;
    if (to != null) {
      recipient = start(to instanceof JsonString text ? text.getString() : to.toString());
    } else if (header.find()) {
      recipient = header.group(1);
    }
    String ref = JsonText.text(json, "ref");
    return new RawContent(
        recipient, ref == null ? null : start(ref), start(json.getString("text", content)));
  }

  /** Whether it has the recipient and the ref that a filter asks for, in whatever spelling. */
  boolean matches(Filter filter, Numbers numbers) {
    String typed = requireNonNullElse(to, "").strip();
    String number =
        requireNonNullElse(Query.addressOf(typed, numbers), typed.replaceAll("[^+0-9]", ""));
    Query query = filter.query();
    return (filter.to() == null || filter.to().key().equals(Recipient.keyOf(number)))
        && (filter.ref() == null || filter.ref().equals(ref))
        && (query == null
            || query.matchesNumber(number)
            || query.text().equals(typed)
            || (ref != null && Query.fold(ref).contains(Query.fold(query.text()))));
  }

  private static String start(String text) {
    int characters = Math.min(MOST_CHARACTERS, text.codePointCount(0, text.length()));
    return text.substring(0, text.offsetByCodePoints(0, characters));
  }
}
