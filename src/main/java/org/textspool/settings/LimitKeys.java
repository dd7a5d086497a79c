package org.textspool.settings;

/** The settings that keep duplicates, storms and the bill in check. */
public final class LimitKeys {
  public static final Key DEDUP_FOR =
      Key.open(
          "dedup-for", "TIME", "7d", "How long a dedupKey is remembered after its message went.");
  public static final Key REPEAT_WINDOW =
      Key.open(
          "repeat-window",
          "TIME",
          null,
          "The same text goes to a recipient only once in this time.");
  public static final Key RECIPIENT_RATE =
      Key.open(
          "recipient-rate",
          "10/h",
          null,
          "Over it, a recipient's messages wait and the others go on.");
  public static final Key DAILY_LIMIT =
      Key.open("daily-limit", "N", null, "Segments a day, by time-zone. High priority passes.");
  public static final Key ALLOW_PREFIXES =
      Key.open("allow-prefixes", "+44,+353", null, "A message to any other number fails.");

  private LimitKeys() {}
}
