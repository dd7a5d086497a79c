package org.textspool.util;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Optional;

/** Bytes to text, strictly: a garbled SMS cannot be called back. */
public final class Decoding {
  public static final String SET_CHARSET =
      "save it as UTF-8, or set charset to its encoding, such as windows-1252";

  private Decoding() {}

  /** The encoding that a byte order mark at the start declares. */
  public static Optional<Charset> marked(byte[] bytes) {
    String start = HexFormat.of().formatHex(bytes, 0, Math.min(3, bytes.length));
    if (start.startsWith("feff") || start.startsWith("fffe")) {
      return Optional.of(start.startsWith("feff") ? UTF_16BE : UTF_16LE);
    }
    return start.equals("efbbbf") ? Optional.of(UTF_8) : Optional.empty();
  }

  /** A whole file, in the encoding of its mark or else the given one. */
  public static String file(byte[] bytes, Charset unmarked, String cure) throws BadInputException {
    String text = strictly(bytes, marked(bytes).orElse(unmarked), cure);
    if (text.indexOf('\0') >= 0) {
      throw new BadInputException(
          "the file holds zero bytes, as binary data and UTF-16 without a mark do: " + cure);
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  public static String strictly(byte[] bytes, Charset charset, String cure)
      throws BadInputException {
    ByteBuffer input = ByteBuffer.wrap(bytes);
    try {
      return charset.newDecoder().decode(input).toString();
    } catch (CharacterCodingException e) {
      throw new BadInputException(
          "the text is not %s at byte %d: %s".formatted(charset, input.position() + 1, cure));
    }
  }
}
