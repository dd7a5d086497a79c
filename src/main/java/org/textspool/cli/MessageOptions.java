package org.textspool.cli;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Option;

/** The options that make a message. */
final class MessageOptions {
  @Option(names = "--to", paramLabel = "NUMBER", description = "The recipient.")
  @Nullable String to;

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

  @Option(names = "--priority", paramLabel = "high|normal|low", description = "Default: normal.")
  @Nullable String priority;

  @Option(names = "--send-at", paramLabel = "TIME", description = "Not before this ISO 8601 time.")
  @Nullable String sendAt;

  @Option(names = "--expires-at", paramLabel = "TIME", description = "Not after this one.")
  @Nullable String expiresAt;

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

  /** Those that were given, by the names of their flags. */
  Map<String, String> members() throws BadInputException {
    Map<String, String> members = new HashMap<>();
    put(members, "to", to);
    put(members, "text", text);
    put(members, "from", from);
    put(members, "ref", ref);
    put(members, "priority", priority);
    put(members, "send-at", sendAt);
    put(members, "expires-at", expiresAt);
    put(members, "gateway", gateway);
    put(members, "flash", flash ? "true" : null);
    put(members, "dedup-key", dedupKey);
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
