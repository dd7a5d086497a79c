package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.textspool.util.BadInputException.quoted;

import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.message.TextFit;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** Headers, an empty line and the text, as SMS Server Tools 3 reads them. */
record HeaderFormat(Numbers numbers, Charset charset, boolean ignoreFrom) {
  private static final Pattern END_OF_HEADERS =
      Pattern.compile("(?<=\\S)[ \\t\\r]*\\n[ \\t\\r]*\\n");
  private static final String NO_SENDER =
      "a From header that is neither a number nor a name of up to 11 characters gives way to the"
          + " from setting; set ignore-from to pass over every From";
  private static final String NO_PRIORITY =
      "a Priority header other than high, normal, low, yes or no counts as normal";
  private static final String NO_VALIDITY =
      "a Validity header that is neither a time like 30 min or 2 day nor a code up to 255 is"
          + " ignored";

  Message read(byte[] content) throws BadInputException {
    // An editor that adds a mark has written all of the file in that encoding. Without one, the
    // body's encoding is known only after the headers, so the bytes are split undecoded.
    boolean decoded = Decoding.marked(content).isPresent() || charset.name().startsWith("UTF-16");
    String file =
        decoded
            ? Decoding.file(content, charset, Decoding.SET_CHARSET)
            : new String(content, ISO_8859_1);
    String[] parts = END_OF_HEADERS.split(file, 2);
    Fields headers = Headers.read(parts[0], ignoreFrom);
    String alphabet = headers.get("alphabet", Alphabets::named).orElse("");
    Fields.Reading<String> headerText =
        value -> decoded ? value : Alphabets.decodeHeader(value, alphabet, charset);
    Fields.Reading<Recipient> number =
        headers.get("to_toa", this::typeOfAddress).orElse(numbers::parseInternational);
    Recipient to =
        headers.require(
            "to",
            value -> number.of(headerText.of(value)),
            "there is no To header: " + Headers.SHAPE);
    if (parts.length < 2) {
      throw new BadInputException("no text follows the headers: " + Headers.SHAPE);
    }
    String body =
        decoded ? parts[1] : Alphabets.decode(parts[1].getBytes(ISO_8859_1), alphabet, charset);
    Optional<String> from = headers.getOrNotice("from", v -> sender(v, headerText), NO_SENDER);
    Optional<Priority> priority =
        headers.getOrNotice("priority", HeaderValues::priority, NO_PRIORITY);
    Optional<Duration> validity =
        headers.getOrNotice("validity", HeaderValues::validity, NO_VALIDITY);
    Optional<String> provider = headers.get("provider", String::strip);
    return new Message(
        to,
        Values.wording(body.replace("\r\n", "\n").stripTrailing()),
        from.orElse(null),
        isFlash(headers),
        new Schedule(priority.orElse(Priority.NORMAL), null, null, validity.orElse(null)),
        null,
        provider.orElse(headers.get("queue", String::strip).orElse(null)),
        headers.notices(),
        Message.Options.NONE,
        TextFit.NONE);
  }

  /** A number of unknown type goes to the network as if dialled, so it is read as a typed one. */
  private Fields.Reading<Recipient> typeOfAddress(String typed) throws BadInputException {
    return switch (typed.substring(0, Math.min(3, typed.length())).toLowerCase(Locale.ROOT)) {
      case "int" -> numbers::parseInternational;
      case "nat" -> numbers::parseNational;
      case "unk" -> numbers::parse;
      default ->
          throw new BadInputException(
              quoted(typed) + " is no type of address: write International, National or Unknown");
    };
  }

  private static @Nullable String sender(String value, Fields.Reading<String> headerText) {
    try {
      return HeaderValues.sender(headerText.of(value));
    } catch (BadInputException undecodable) {
      return null;
    }
  }

  private static boolean isFlash(Fields headers) throws BadInputException {
    return headers.get("dcs_hex", HeaderValues::isFlashScheme).orElse(false)
        || headers.get("class", "0"::equals).orElse(false)
        || headers.get("flash", HeaderValues::truth).orElse(false);
  }
}
