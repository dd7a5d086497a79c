package org.textspool.transport;

import java.util.regex.Pattern;
import org.textspool.message.Echo;
import org.textspool.message.Receipt;
import org.textspool.util.Printable;

/** Makes a gateway's words fit to be shown and stored: one short line, free of secrets. */
final class Wording {
  static final int LONGEST_REASON = 300;
  private static final Pattern BLANKS = Pattern.compile("\\s+");

  /** An SMPP receipt ends with the start of the message. */
  private static final Pattern QUOTED_TEXT = Pattern.compile("(?is)(\\bstat:.*?)[\\s+]text:.*");

  private final Secrets secrets;

  Wording(Secrets secrets) {
    this.secrets = secrets;
  }

  String reason(String text) {
    return line(text, LONGEST_REASON);
  }

  /** For words that may quote the message. Secrets go first, while they are spelt as they came. */
  String withoutEcho(String words, String text, int limit) {
    return line(words.equals("OK") ? words : Echo.of(text).hideIn(secrets.scrub(words)), limit);
  }

  /** Masks first, since a secret that has been cut in two is no longer found. */
  String line(String text, int limit) {
    return Printable.line(BLANKS.matcher(secrets.scrub(text)).replaceAll(" "), limit);
  }

  String id(String id) {
    return Printable.line(secrets.scrubId(id), LONGEST_REASON);
  }

  /** Our own id is not masked: a short password could be part of it by chance. */
  Receipt receipt(Receipt receipt) {
    return receipt.reworded(
        id -> id.equals(receipt.id()) ? Printable.line(id, LONGEST_REASON) : id(id),
        words -> reason(QUOTED_TEXT.matcher(words).replaceFirst("$1")));
  }
}
