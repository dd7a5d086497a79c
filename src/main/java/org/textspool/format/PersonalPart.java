package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/**
 * What one person has of a message file.
 *
 * @param own the file without any other recipient
 * @param rest the file for the others alone; null if there are none
 */
@SuppressWarnings("ArrayRecordComponent") // It only carries the bytes, and is never compared.
public record PersonalPart(String own, byte @Nullable [] rest) {
  /** Also finds those of a file that is cut off, or is no valid JSON. */
  private static final Pattern ADDRESSES =
      Pattern.compile("(?im)\"to\"\\s*+:\\s*+(?:\\[[^\\]]*+|\"[^\"]*+\"?|[0-9]++)|^to\\h*+:(.*+)");

  /**
   * Empty if the file is not for that person.
   *
   * @param guess whether a file that names no recipient is for whomever it mentions
   */
  public static Optional<PersonalPart> of(
      String name, byte[] content, MessageReader reader, Mentions person, boolean guess) {
    try {
      List<String> others = new ArrayList<>(reader.readAll(name, content).typed());
      if (!others.removeIf(person::is)) {
        return Optional.empty();
      }
      return Optional.of(
          others.isEmpty()
              ? new PersonalPart(readable(content), null)
              : new PersonalPart(
                  readable(JsonFormat.readdressed(content, person.spellings().subList(0, 1))),
                  JsonFormat.readdressed(content, others)));
    } catch (BadInputException e) {
      return ofMalformed(name, content, person, guess);
    }
  }

  /** A text from which the same bytes come back, whatever their encoding. */
  public static String textOf(byte[] content) {
    return new String(content, charsetOf(content));
  }

  public static byte[] hide(Mentions person, byte[] content) {
    return person.hideIn(textOf(content)).getBytes(charsetOf(content));
  }

  private static Optional<PersonalPart> ofMalformed(
      String name, byte[] content, Mentions person, boolean guess) {
    String text = textOf(content);
    List<String> addresses =
        ADDRESSES
            .matcher(text)
            .results()
            .map(found -> found.group(found.group(1) == null ? 0 : 1).strip())
            .toList();
    if (addresses.isEmpty() && guess) {
      addresses = List.of(person.isIn(name) ? person.spellings().get(0) : text);
    }
    if (addresses.stream().noneMatch(person::isIn)) {
      return Optional.empty();
    }
    return Optional.of(
        addresses.stream().map(person::hideIn).anyMatch(Mentions::mayHoldANumber)
            ? new PersonalPart("", hide(person, content))
            : new PersonalPart(readable(content), null));
  }

  private static String readable(byte[] content) {
    return new String(content, Decoding.marked(content).orElse(UTF_8));
  }

  private static Charset charsetOf(byte[] content) {
    return Decoding.marked(content).filter(marked -> !marked.equals(UTF_8)).orElse(ISO_8859_1);
  }
}
