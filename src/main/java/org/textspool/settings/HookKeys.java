package org.textspool.settings;

import java.net.URL;
import java.util.List;

/** The settings by which an application learns what became of its messages. */
public final class HookKeys {
  public static final Key URL = Key.secret("url", "Where events are posted.");
  public static final Key SECRET = Key.secret("secret", "The whsec_ key that signs them.");
  public static final Key COMMAND =
      Key.unstored("command", "PROGRAM", "Gets each event on standard input.");
  public static final Key EVENTS = Key.unstored("events", "TYPE,...", "The types that it takes.");
  public static final Key TEAM =
      Key.unstored("team", "NAME", "The one team whose events it takes.");
  public static final Key TIMEOUT =
      new Key(
          "timeout", "TIME", "15s", Key.Exposure.PRIVATE, "The longest that one event may take.");

  public static final Key HOOK_WAIT =
      Key.open(
          "hook-wait",
          "TIME",
          "10s",
          "How long a run that has ended stays to hand events to hooks.");
  public static final Key KEEP_SENT =
      Key.open(
          "keep-sent", "TIME|off", "off", "Move sent files to sent/, and keep them this long.");

  private HookKeys() {}

  /** Those that follow {@code hook.NAME.}. None can be a job parameter, which a caller chooses. */
  public static List<Key> named() {
    return List.of(URL, SECRET, COMMAND, EVENTS, TEAM, TIMEOUT);
  }
}
