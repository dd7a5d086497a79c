package org.textspool.settings;

import java.util.List;

/** The settings that follow {@code team.NAME.}. */
public final class TeamKeys {
  public static final Key MAX_PRIORITY =
      Key.open("max-priority", "high|normal|low", "high", "A more urgent message is refused.");
  public static final Key FROM =
      Key.open("from", "SENDER,...", null, "The senders that its messages may name.");
  public static final Key GATEWAY =
      Key.open("gateway", "NAME,...", null, "The gateways that it may use.");
  public static final Key SHARE = Key.open("share", "N", "1", "Its weight when teams compete.");

  private TeamKeys() {}

  public static List<Key> named() {
    return List.of(LimitKeys.DAILY_LIMIT, MAX_PRIORITY, FROM, GATEWAY, SHARE);
  }
}
