package org.textspool.util;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;

/** Bytes to text, strictly: a garbled SMS cannot be called back. */
public final class Decoding {
  public static final String SET_CHARSET =
      "save it as UTF-8, or set charset to its encoding, such as windows-1252";

  private static final byte[] UTF_8_MARK = "\uFEFF".getBytes(UTF_8);
  private static final byte[] UTF_16BE_MARK = "\uFEFF".getBytes(UTF_16BE);
  private static final byte[] UTF_16LE_MARK = "\uFEFF".getBytes(UTF_16LE);

  private Decoding() {}

  /** The encoding that a byte order mark at the start declares. */
  public static Optional<Charset> marked(byte[] bytes) {
    if (startsWith(bytes, UTF_8_MARK)) {
      return Optional.of(UTF_8);
    }
    if (startsWith(bytes, UTF_16BE_MARK)) {
      return Optional.of(UTF_16BE);
    }
    return startsWith(bytes, UTF_16LE_MARK) ? Optional.of(UTF_16LE) : Optional.empty();
  }

  /** The bytes are a byte order mark or the beginning of one, and nothing else. */
  public static boolean isStartOfMark(byte[] bytes) {
    return startsWith(UTF_8_MARK, bytes)
        || startsWith(UTF_16BE_MARK, bytes)
        || startsWith(UTF_16LE_MARK, bytes);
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

  private static boolean startsWith(byte[] bytes, byte[] start) {
    return bytes.length >= start.length
        && Arrays.equals(bytes, 0, start.length, start, 0, start.length);
  }
}
