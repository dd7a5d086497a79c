package org.textspool.format;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** Gammu's {@code OUT*.txt}: the recipient is in the name, and the whole file is the text. */
record GammuText(Numbers numbers, Charset charset) {
  /** A digit or a plus comes early, which keeps a name like outage.txt in the header format. */
  static final Pattern NAME =
      Pattern.compile("(?is)OUT((?:\\+|[0-9]|[A-Z]?_\\+?[0-9]|[A-Z][0-9]{8}_).*)\\.txt([dfb]*)");

  /** The name has matched {@link #NAME}. */
  Message read(Matcher name, byte[] content) throws BadInputException {
    String[] parts = name.group(1).split("_", -1);
    String flags = name.group(2).toLowerCase(Locale.ROOT);
    if (parts.length == 2 || parts.length == 4) {
      throw new BadInputException(
          "the name is none of Gammu's: use OUT+12025550101.txt or OUTB_+12025550101_01.txt");
    }
    if (flags.contains("b")) {
      throw new BadInputException("the name marks a WAP bookmark, and only text can be sent");
    }
    Recipient to;
    try {
      to = numbers.parse(parts[parts.length == 1 ? 0 : parts.length == 3 ? 1 : 3]);
    } catch (BadInputException e) {
      throw e.at("the number in the name");
    }
    String text = Decoding.file(content, charset, Decoding.SET_CHARSET).replace("\r\n", "\n");
    return Message.of(
        to,
        Values.wording(text.stripTrailing()),
        null,
        flags.contains("f"),
        schedule(name.group()));
  }

  /** Gammu's own tools write C, so A and B outrank them. */
  static Schedule schedule(String fileName) {
    char rank = Character.toUpperCase(fileName.charAt("OUT".length()));
    Priority priority = Priority.NORMAL;
    if (rank == 'A' || rank == 'B') {
      priority = Priority.HIGH;
    } else if (rank >= 'N' && rank <= 'Z') {
      priority = Priority.LOW;
    }
    return new Schedule(priority, null, null, null);
  }
}
