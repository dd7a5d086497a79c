package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static org.textspool.util.BadInputException.quoted;

import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import org.textspool.util.Printable;

/** Headers, an empty line and the text, as SMS Server Tools 3 reads them. */
final class HeaderFormat {
  private static final Pattern END_OF_HEADERS =
      Pattern.compile("(?<=\\S)[ \\t\\r]*\\n[ \\t\\r]*\\n");
  private static final Pattern HEADER = Pattern.compile("\\s*([\\w-]+)\\s*:(.*)", Pattern.DOTALL);
  private static final Pattern VALIDITY =
      Pattern.compile("([0-9]{1,4})\\s*(?:(min|hour|day|week|month|year)(?:ute)?s?)?");
  private static final Set<String> READ =
      Set.of("to", "from", "alphabet", "flash", "priority", "validity", "provider", "queue");
  private static final Set<String> NOT_TEXT =
      Set.of(
          "binary",
          "hex",
          "udh",
          "udh-data",
          "text_is_pdu",
          "voicecall",
          "include",
          "macro",
          "ping");
  private static final String SHAPE = "write To: NUMBER, an empty line, and the text";

  private final Numbers numbers = new Numbers(Numbers.INTERNATIONAL);
  private final Charset charset;

  HeaderFormat(Charset charset) {
    this.charset = charset;
  }

  Message read(byte[] content) throws BadInputException {
    // An editor that adds a mark has written all of the file in that encoding. Without one, the
    // body's encoding is known only after the headers, so the bytes are split undecoded.
    boolean whole = Decoding.marked(content).isPresent() || charset.name().startsWith("UTF-16");
    String file =
        whole
            ? Decoding.file(content, charset, Decoding.SET_CHARSET)
            : new String(content, ISO_8859_1);
    String[] parts = END_OF_HEADERS.split(file, 2);
    Fields headers = headers(parts[0]);
    Recipient to = headers.require("to", numbers::parse, "there is no To header: " + SHAPE);
    String alphabet = headers.get("alphabet", Alphabets::named).orElse("");
    if (parts.length < 2) {
      throw new BadInputException("no text follows the headers: " + SHAPE);
    }
    String body =
        whole ? parts[1] : Alphabets.decode(parts[1].getBytes(ISO_8859_1), alphabet, charset);
    Fields.Reading<String> sender =
        from -> Values.sender(whole ? from : Alphabets.decodeHeader(from, alphabet, charset));
    Optional<String> provider = headers.get("provider", String::strip);
    return new Message(
        to,
        Values.text(body.replace("\r\n", "\n").stripTrailing()),
        headers.get("from", sender).orElse(null),
        headers.get("flash", Values::truth).orElse(false),
        new Schedule(
            headers.get("priority", HeaderFormat::priority).orElse(Priority.NORMAL),
            null,
            null,
            headers.get("validity", HeaderFormat::validity).orElse(null)),
        null,
        provider.orElse(headers.get("queue", String::strip).orElse(null)));
  }

  private static Fields headers(String head) throws BadInputException {
    if (head.indexOf('\0') >= 0) {
      throw new BadInputException(
          "the file holds zero bytes, as binary data and UTF-16 without a mark do: "
              + Decoding.SET_CHARSET);
    }
    if (head.contains("\r\r") && !head.contains("\n")) {
      throw new BadInputException("the lines end in CR alone: save the file with LF or CRLF");
    }
    if (head.stripLeading().startsWith("{")) {
      throw new BadInputException("the file looks like JSON: end its name in .json");
    }
    Fields headers = new Fields();
    int number = 0;
    for (String line : head.lines().toList()) {
      number++;
      Matcher header = HEADER.matcher(line);
      if (header.matches()) {
        String key = header.group(1).toLowerCase(Locale.ROOT);
        String place = "line " + number + ", " + Printable.line(header.group(1), 40);
        String value = header.group(2).strip();
        if (NOT_TEXT.contains(key) && !value.matches("(?i)no|false|off|0")) {
          throw new BadInputException(place + ": only plain text can be sent; remove the header");
        } else if (READ.contains(key)) {
          headers.put(key, place, value);
        }
      } else if (!line.isBlank()) {
        throw new BadInputException("line " + number + " is no header: " + SHAPE);
      }
    }
    return headers;
  }

  private static Priority priority(String typed) throws BadInputException {
    if (typed.matches("(?i)true|yes|on|1|false|no|off|0")) {
      return Values.truth(typed) ? Priority.HIGH : Priority.NORMAL;
    }
    return Values.priority(typed);
  }

  private static Duration validity(String typed) throws BadInputException {
    Matcher read = VALIDITY.matcher(typed.toLowerCase(Locale.ROOT));
    if (!read.matches() || (read.group(2) == null && Integer.parseInt(read.group(1)) > 255)) {
      throw new BadInputException(
          quoted(typed) + " is no validity: write it like 30 min or 2 day, or a code up to 255");
    }
    long count = Integer.parseInt(read.group(1));
    return switch (requireNonNullElse(read.group(2), "code")) {
      case "min" -> Duration.ofMinutes(count);
      case "hour" -> Duration.ofHours(count);
      case "day" -> Duration.ofDays(count);
      case "week" -> Duration.ofDays(7 * count);
      case "month" -> Duration.ofDays(30 * count);
      case "year" -> Duration.ofDays(365 * count);
      default -> relativeValidity(count);
    };
  }

  /** The one-byte code of GSM 03.40. */
  private static Duration relativeValidity(long code) {
    if (code <= 143) {
      return Duration.ofMinutes((code + 1) * 5);
    }
    if (code <= 167) {
      return Duration.ofHours(12).plusMinutes((code - 143) * 30);
    }
    return Duration.ofDays(code <= 196 ? code - 166 : 7 * (code - 192));
  }
}
