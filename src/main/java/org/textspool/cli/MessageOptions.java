package org.textspool.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Teams;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Option;

/** The options that make a message. */
final class MessageOptions {
  @Option(
      names = "--to",
      paramLabel = "NUMBER",
      description = "A recipient, or the name of a list. Repeat it for more.")
  List<String> to = new ArrayList<>();

  @Option(
      names = "--text",
      paramLabel = "TEXT",
      description =
          "The text; without it, standard input. With --csv, a template such as 'Hi {name}'.")
  @Nullable String text;

  @Option(names = "--from", paramLabel = "SENDER", description = "The sender.")
  @Nullable String from;

  @Option(
      names = "--ref",
      paramLabel = "TEXT",
      description = "Your own reference, kept in the history.")
  @Nullable String ref;

  @Option(names = "--team", paramLabel = "NAME", description = "The team that it belongs to.")
  @Nullable String team;

  @Option(names = "--priority", paramLabel = "high|normal|low", description = "Default: normal.")
  @Nullable String priority;

  @Option(
      names = "--send-at",
      paramLabel = "TIME",
      description = "Not before this time, such as 'tomorrow 09:00' or 2027-03-01T09:00Z.")
  @Nullable String sendAt;

  @Option(names = "--expires-at", paramLabel = "TIME", description = "Not after this one.")
  @Nullable String expiresAt;

  @Option(
      names = "--expires-in",
      paramLabel = "TIME",
      description = "Not later than this after the send time, such as 10m.")
  @Nullable String expiresIn;

  @Option(
      names = "--recipient-zone",
      paramLabel = "ZONE",
      description = "Where the recipient is, for quiet-hours-zone=recipient.")
  @Nullable String recipientZone;

  @Option(
      names = "--gateway",
      paramLabel = "NAME",
      description = "A configured gateway, where there are several.")
  @Nullable String gateway;

  @Option(names = "--flash", description = "Show it at once, where the gateway can.")
  boolean flash;

  @Option(
      names = "--dedup-key",
      paramLabel = "KEY",
      description = "Your name for it. The same key is not sent to the same recipient again.")
  @Nullable String dedupKey;

  @Option(
      names = "--alert-key",
      paramLabel = "KEY",
      description =
          "The alert whose state it tells. It never goes after a later text with this key.")
  @Nullable String alertKey;

  @Option(
      names = "--cut",
      description = "Cut a text that is over max-segments, and end it in three dots.")
  boolean cut;

  @Option(
      names = "--transliterate",
      paramLabel = "off|punctuation|all",
      description = "Replace characters outside GSM-7 where that saves a segment.")
  @Nullable String transliterate;

  @Option(
      names = "--field",
      paramLabel = "NAME=VALUE",
      description = "For {field.NAME} in a custom gateway's request.")
  List<String> fields = new ArrayList<>();

  /** Those that were given, but for the recipients, by the names of their flags. */
  Map<String, String> members() throws BadInputException {
    Map<String, String> members = new HashMap<>();

    put(members, "text", text);
    put(members, "from", from);
    put(members, "ref", ref);
    put(members, "team", team == null ? null : Teams.named(team));
    put(members, "priority", priority);
    put(members, "send-at", sendAt);
    put(members, "expires-at", expiresAt);
    put(members, "gateway", gateway);
    put(members, "flash", flash ? "true" : null);
    put(members, "dedup-key", dedupKey);
    put(members, "alert-key", alertKey);
    put(members, "expires-in", expiresIn);
    put(members, "recipient-zone", recipientZone);
    put(members, "cut", cut ? "true" : null);
    put(members, "transliterate", transliterate);
    // An unset shell variable must not quietly turn the guard against duplicates off.
    if (dedupKey != null && dedupKey.isBlank()) {
      throw new BadInputException("--dedup-key is empty: give a key, or leave the option out");
    }
    for (String field : fields) {
      String[] parts = field.split("=", 2);
      if (parts.length < 2
          || !parts[0].matches("[\\w-]+")
          || members.containsKey("field." + parts[0])) {
        throw new BadInputException(
            "--field cannot be "
                + BadInputException.quoted(field)
                + ": write NAME=VALUE, once for each name");
      }
      put(members, "field." + parts[0], parts[1]);
    }
    return members;
  }

  private static void put(Map<String, String> members, String name, @Nullable String value)
      throws BadInputException {
    if (value == null) {
      return;
    }
    // The JVM has put this mark where the locale could not decode the argument.
    if (value.contains("\uFFFD")) {
      throw new BadInputException(
          "--"
              + name
              + " is not in the terminal's encoding: use a UTF-8 locale, or standard input with"
              + " --charset");
    }
    members.put(name, value);
  }
}
