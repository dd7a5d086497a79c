package org.textspool.format;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import org.textspool.util.Printable;

/** Sorts the header lines of an smstools file into those that are read, ignored and refused. */
final class Headers {
  static final String SHAPE = "write To: NUMBER, an empty line, and the text";
  private static final Pattern HEADER = Pattern.compile("\\s*([\\w-]+)\\s*:(.*)", Pattern.DOTALL);
  private static final Set<String> READ =
      Set.of(
          "to",
          "to_toa",
          "from",
          "alphabet",
          "flash",
          "class",
          "dcs_hex",
          "priority",
          "validity",
          "provider",
          "queue");

  /** With one of these, the body is something other than the text to show. */
  private static final Set<String> NOT_TEXT =
      Set.of(
          "binary",
          "hex",
          "udh",
          "udh-data",
          "udh-dump",
          "system_message",
          "text_is_pdu",
          "voicecall",
          "include",
          "macro",
          "ping");

  /** Whole words only: a user data header in hexadecimal also begins with a zero. */
  private static final Set<String> OFF = Set.of("", "n", "no", "f", "false", "off", "0");

  private Headers() {}

  static Fields read(String head, boolean ignoreFrom) throws BadInputException {
    refuseOtherKindsOfFile(head);
    Fields headers = new Fields();
    int number = 0;
    for (String line : head.lines().toList()) {
      number++;
      Matcher header = HEADER.matcher(line);
      if (header.matches()) {
        String key = header.group(1).toLowerCase(Locale.ROOT);
        String place = "line " + number + ", " + Printable.line(header.group(1), 40);
        String value = header.group(2).strip();
        if (NOT_TEXT.contains(key) && !OFF.contains(value.toLowerCase(Locale.ROOT))) {
          throw new BadInputException(place + ": only plain text can be sent; remove the header");
        } else if (READ.contains(key) && !(ignoreFrom && key.equals("from"))) {
          headers.put(key, place, value);
        }
      } else if (!line.isBlank()) {
        throw new BadInputException("line " + number + " is no header: " + SHAPE);
      }
    }
    return headers;
  }

  private static void refuseOtherKindsOfFile(String head) throws BadInputException {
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
  }
}
