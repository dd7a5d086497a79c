package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.textspool.util.BadInputException.quoted;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** The encodings that an {@code Alphabet} header can declare. */
public final class Alphabets {
  private static final String CURE = "make the Alphabet header name the encoding of the text";
  private static final Set<String> WESTERN = Set.of("ISO-8859-15", "ISO-8859-1", "windows-1252");

  /** The bytes of an accented letter, or of a dash, quote or euro sign. */
  private static final Pattern LATIN_IN_UTF_8 =
      Pattern.compile("[\\xC2\\xC3][\\x80-\\xBF]|\\xE2[\\x80\\x82][\\x80-\\xBF]");

  private static final int ESCAPE = 0x1B;
  private static final String GSM =
      "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞ\u001BÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
          + "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà";
  private static final String ESCAPED_CODES = "\n\u0014()/<=>@e";
  private static final String ESCAPED = "\f^{}\\[~]|€";

  private Alphabets() {}

  /**
   * A received text with one GSM code in each byte. Its sender cannot be asked to correct it, so a
   * byte that is no such code is replaced.
   */
  public static String receivedGsm(byte[] codes) {
    StringBuilder text = new StringBuilder();
    boolean escaped = false;
    for (byte code : codes) {
      int extension = escaped ? ESCAPED_CODES.indexOf(code) : -1;
      escaped = code == ESCAPE;
      if (extension >= 0) {
        text.append(ESCAPED.charAt(extension));
      } else if (!escaped) {
        text.append(code < 0 ? '\uFFFD' : GSM.charAt(code));
      }
    }
    return text.toString();
  }

  static String named(String header) throws BadInputException {
    return switch (header.toLowerCase(Locale.ROOT).substring(0, Math.min(3, header.length()))) {
      case "iso", "lat", "ans" -> "ISO-8859-15";
      case "utf" -> "UTF-8";
      case "ucs", "chi", "uni" -> "UTF-16BE";
      case "gsm" -> "GSM";
      case "bin" -> throw new BadInputException("binary cannot be sent, only text");
      default ->
          throw new BadInputException(quoted(header) + " is unknown: write UTF-8, ISO, UCS or GSM");
    };
  }

  /**
   * @param alphabet from {@link #named}, or empty to use the charset
   */
  static String decode(byte[] body, String alphabet, Charset charset) throws BadInputException {
    return switch (alphabet) {
      case "" ->
          WESTERN.contains(charset.name())
              ? westernOrUtf8(body, charset, Decoding.SET_CHARSET)
              : Decoding.strictly(body, charset, Decoding.SET_CHARSET);
      case "UTF-8" -> withoutControls(Decoding.strictly(body, UTF_8, CURE), UTF_8, CURE);
      case "GSM" -> gsm(body);
      case "UTF-16BE" -> {
        boolean strayNewline = body.length % 2 == 1 && body[body.length - 1] == '\n';
        yield Decoding.file(
            Arrays.copyOf(body, body.length - (strayNewline ? 1 : 0)), UTF_16BE, CURE);
      }
      default -> westernOrUtf8(body, Charset.forName(alphabet), CURE);
    };
  }

  /** Headers are 8-bit text even where the body is not. */
  static String decodeHeader(String undecoded, String alphabet, Charset charset)
      throws BadInputException {
    boolean applies = alphabet.equals("UTF-8") || alphabet.startsWith("ISO");
    return decode(undecoded.getBytes(ISO_8859_1), applies ? alphabet : "", charset);
  }

  /**
   * smstools takes UTF-8 wherever it expects ISO, and its producers rely on that. Western text is
   * next to never valid UTF-8 by chance.
   */
  private static String westernOrUtf8(byte[] body, Charset western, String cure)
      throws BadInputException {
    try {
      return Decoding.strictly(body, UTF_8, cure);
    } catch (BadInputException notUtf8) {
      if (LATIN_IN_UTF_8.matcher(new String(body, ISO_8859_1)).find()) {
        throw new BadInputException(
            "the text is partly UTF-8 and partly not: write all of it in one encoding");
      }
      return withoutControls(Decoding.strictly(body, western, cure), western, cure);
    }
  }

  /** These control codes are what the quotes and dashes of Windows become in ISO. */
  private static String withoutControls(String text, Charset charset, String cure)
      throws BadInputException {
    if (text.chars().anyMatch(c -> c >= 0x80 && c <= 0x9F)) {
      throw new BadInputException(
          "the text has bytes that are no characters in " + charset + ": " + cure);
    }
    return text;
  }

  private static String gsm(byte[] body) throws BadInputException {
    StringBuilder text = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < body.length; i++) {
      int code = escaped ? ESCAPED_CODES.indexOf(body[i]) : body[i];
      boolean escapes = !escaped && code == ESCAPE;
      if (code < 0 || (escapes && i == body.length - 1)) {
        throw new BadInputException("the text is not GSM at byte " + (i + 1) + ": " + CURE);
      }
      if (!escapes) {
        text.append((escaped ? ESCAPED : GSM).charAt(code));
      }
      escaped = escapes;
    }
    return text.toString();
  }
}
