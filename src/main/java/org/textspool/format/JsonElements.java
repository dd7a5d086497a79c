package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;

/**
 * Cuts a JSON array into its elements' own bytes, so that each is read exactly as a file is. A
 * parser would lose a key that is given twice, and mend broken characters in silence.
 */
public final class JsonElements {
  private static final Pattern OPENING = Pattern.compile("(?:\u00ef\u00bb\u00bf)?\\s*+\\[");

  private JsonElements() {}

  public static boolean isArray(byte[] json) {
    return OPENING.matcher(new String(json, ISO_8859_1)).lookingAt();
  }

  /** Takes what {@link #isArray} accepts. Whether an element is sound is for its reader to say. */
  public static List<byte[]> of(byte[] json, int most) throws BadInputException {
    String bytes = new String(json, ISO_8859_1);
    List<byte[]> elements = new ArrayList<>();
    int start = bytes.indexOf('[') + 1;
    int depth = 0;
    boolean quoted = false;
    for (int at = start; at < json.length; at++) {
      byte next = json[at];
      if (quoted) {
        quoted = next != '"';
        at += next == '\\' ? 1 : 0;
      } else if (depth == 0 && (next == ',' || next == ']')) {
        if (bytes.substring(start, at).isBlank()) {
          break;
        }
        if (elements.size() == most) {
          throw new BadInputException("the array has over " + most + " messages: send it in parts");
        }
        elements.add(Arrays.copyOfRange(json, start, at));
        start = at + 1;
        if (next == ']') {
          if (bytes.substring(start).isBlank()) {
            return elements;
          }
          break;
        }
      } else {
        quoted = next == '"';
        depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
      }
    }
    throw new BadInputException(
        "this is not one whole JSON array with at least one message: look for a stray comma, a"
            + " missing quote or bracket, or a body that was cut off");
  }
}
