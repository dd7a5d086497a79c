package org.textspool.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.HexFormat;
import org.textspool.util.Decoding;

/**
 * Tells JSON that ends early from JSON that is whole or wrong. The parser cannot, since it reads a
 * token to its end before it asks whether the token may stand there.
 *
 * <p>Each method passes over one part of the grammar, and stops at the first character that does
 * not fit. A text that fails with nothing left to read has therefore only ended early.
 */
final class JsonPrefix {
  private final String text;
  private int at;

  private JsonPrefix(String text) {
    this.text = text;
  }

  static boolean endsEarly(byte[] content) {
    if (Decoding.isStartOfMark(content)) {
      return true;
    }
    Charset charset = Decoding.marked(content).orElse(UTF_8);
    ByteBuffer bytes = ByteBuffer.wrap(content);
    CharBuffer decoded = CharBuffer.allocate(content.length);
    if (charset.newDecoder().decode(bytes, decoded, false).isError()) {
      return false;
    }
    boolean halfCharacter = bytes.hasRemaining();
    if (halfCharacter && charset.equals(UTF_8)) {
      // Whatever it becomes, it is beyond ASCII, and so fits only inside a string.
      decoded.put('\uFFFD');
    }
    JsonPrefix json = new JsonPrefix(decoded.flip().toString());
    json.take('\uFEFF');
    boolean whole = json.value(0);
    return json.at == json.text.length() && (!whole || halfCharacter);
  }

  private boolean value(int depth) {
    blanks();
    boolean whole =
        switch (next()) {
          case '{' -> depth <= JsonMembers.DEEPEST && members('}', depth + 1);
          case '[' -> depth <= JsonMembers.DEEPEST && members(']', depth + 1);
          case '"' -> string();
          case 't' -> word("true");
          case 'f' -> word("false");
          case 'n' -> word("null");
          default -> number();
        };
    if (whole) {
      blanks();
    }
    return whole;
  }

  private boolean members(char close, int depth) {
    at++;
    blanks();
    if (take(close)) {
      return true;
    }
    do {
      if ((close == '}' && !key()) || !value(depth)) {
        return false;
      }
    } while (take(','));
    return take(close);
  }

  private boolean key() {
    blanks();
    if (!string()) {
      return false;
    }
    blanks();
    return take(':');
  }

  private boolean string() {
    if (!take('"')) {
      return false;
    }
    while (next() >= ' ' && next() != '"') {
      if (text.charAt(at++) == '\\' && !escape()) {
        return false;
      }
    }
    return take('"');
  }

  private boolean escape() {
    if (!take('u')) {
      return takeOneOf("\"\\/bfnrt");
    }
    int end = at + 4;
    while (at < end && HexFormat.isHexDigit(next())) {
      at++;
    }
    return at == end;
  }

  private boolean number() {
    take('-');
    if (!(take('0') || digits()) || (take('.') && !digits())) {
      return false;
    }
    if (!takeOneOf("eE")) {
      return true;
    }
    takeOneOf("+-");
    return digits();
  }

  private boolean digits() {
    int start = at;
    while (next() >= '0' && next() <= '9') {
      at++;
    }
    return at > start;
  }

  private boolean word(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (!take(word.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private void blanks() {
    while (" \t\r\n".indexOf(next()) >= 0) {
      at++;
    }
  }

  private boolean takeOneOf(String choices) {
    return choices.indexOf(next()) >= 0 && take(next());
  }

  private boolean take(char expected) {
    boolean found = next() == expected;
    if (found) {
      at++;
    }
    return found;
  }

  /** Zero at the end, which no part of the grammar takes. */
  private char next() {
    return at < text.length() ? text.charAt(at) : '\0';
  }
}
