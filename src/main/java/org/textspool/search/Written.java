package org.textspool.search;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import org.textspool.util.JsonText;

/**
 * What a file that makes no message says, so that a person can tell whose it is.
 *
 * @param text a JSON file's text, or else the start of the whole file
 */
public record Written(@Nullable String to, String text) {
  private static final int MOST_CHARACTERS = 2000;
  private static final Pattern TO_HEADER = Pattern.compile("(?im)^to:\\h*(.{1,80})");

  /** Null for a sound message, and for a file that cannot be read. */
  public static @Nullable Written of(StoredMessage item, QueueLayout layout, Charset charset) {
    if (item.message() != null) {
      return null;
    }
    Path folder =
        switch (item.state()) {
          case FAILED -> layout.failed().folder();
          case HELD -> layout.held().folder();
          default -> layout.root();
        };
    try {
      byte[] content = QueueFolder.read(item.name().in(folder), MessageReader.MAX_BYTES);
      return in(Decoding.file(content, charset, Decoding.SET_CHARSET));
    } catch (IOException | BadInputException e) {
      return null;
    }
  }

  private static Written in(String content) {
    JsonObject json = parsed(content);
    JsonValue to = json.get("to");
    Matcher header = TO_HEADER.matcher(content);
    String recipient = header.find() ? header.group(1) : null;
    if (to != null) {
      recipient = start(to instanceof JsonString text ? text.getString() : to.toString());
    }
    return new Written(recipient, start(json.getString("text", content)));
  }

  private static JsonObject parsed(String content) {
    try {
      return JsonText.parse(content).orElse(JsonValue.EMPTY_JSON_OBJECT);
    } catch (RuntimeException e) {
      // The parser has no one exception for overlong and too deep.
      return JsonValue.EMPTY_JSON_OBJECT;
    }
  }

  private static String start(String text) {
    int characters = Math.min(MOST_CHARACTERS, text.codePointCount(0, text.length()));
    return text.substring(0, text.offsetByCodePoints(0, characters));
  }
}
