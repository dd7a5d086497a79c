package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;
import org.textspool.util.Spelling;

/** What to say of a JSON key that is none of a message's. */
final class IgnoredKeys {
  private static final List<String> SPELLINGS =
      List.of(
          "to",
          "text",
          "from",
          "ref",
          "priority",
          "sendAt",
          "expiresAt",
          "flash",
          "gateway",
          "dedupKey");

  /** What gateways and other senders call the same things. */
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "idempotencykey",
          "dedupKey",
          "ttl",
          "expiresAt",
          "validity",
          "expiresAt",
          "sender",
          "from",
          "reference",
          "ref",
          "prio",
          "priority",
          "provider",
          "gateway");

  /** Keys that were surely meant to set a time. Ignoring one would send at the wrong moment. */
  private static final Pattern ABOUT_TIME =
      Pattern.compile(
          "s.?e?n.?d?.?at.?|sedat|snedat|sendta?|senda|send(after|time|on|date|when).*|notbefore"
              + "|ex.?p.{0,2}r.*at|expir.*|validuntil|schedul.*|deliverat");

  private IgnoredKeys() {}

  /**
   * @param name as the file spells it
   * @param key in lower case, without separators
   */
  static String notice(String name, String key) throws BadInputException {
    if (ABOUT_TIME.matcher(key).matches()) {
      throw new BadInputException(
          quoted(name)
              + " is no key of a message: write sendAt or expiresAt or expiresIn, or remove it");
    }
    String meant = Spelling.nearest(key, SPELLINGS).orElse(SYNONYMS.get(key));
    return "the JSON key "
        + quoted(name)
        + " is ignored"
        + (meant == null ? "" : ": did you mean '" + meant + "'?");
  }
}
