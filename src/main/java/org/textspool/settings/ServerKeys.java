package org.textspool.settings;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings of the HTTP server and its routes. */
public final class ServerKeys {
  public static final Key LISTEN =
      Key.open("listen", "HOST:PORT", "127.0.0.1:8080", "Where serve listens.");
  public static final Key ALERT_TEMPLATE =
      Key.open(
          "alert-template", "TEXT", null, "The text of an alert, such as '{status}: {summary}'.");
  public static final Key ALERT_WINDOW =
      Key.open(
          "alert-window",
          "TIME",
          "30m",
          "How long the same notification counts as a retry, and pages nobody.");

  public static final Key DLR_HOSTS =
      Key.unstored(
          "dlr-hosts", "HOST[:PORT],...", "The hosts that a dlr-url given to sendsms may name.");

  public static final Key USER_TEAMS =
      Key.unstored("user-teams", "USER:TEAM,...", "The teams of an application server's users.");

  /** Set by the command {@code serve} and by no user, so it is not among {@link #ALL}. */
  public static final Key SERVING =
      Key.toggle("serving", "Stay up when every gateway refuses the account.");

  public static final List<Key> ALL =
      List.of(LISTEN, DLR_HOSTS, USER_TEAMS, ALERT_TEMPLATE, ALERT_WINDOW);

  private static final Pattern USER_AND_TEAM =
      Pattern.compile("([^:]*[^:\\s])\\s*:\\s*([a-z0-9][a-z0-9-]{0,39})");

  private ServerKeys() {}

  /** Empty for none. Many registries take a name in any case, so its case must gain nothing. */
  public static String teamOf(String user, Settings settings) {
    String team = "";
    for (String entry :
        settings.text(USER_TEAMS).map(all -> all.split(",", 0)).orElse(new String[0])) {
      Matcher pair = USER_AND_TEAM.matcher(entry.strip().toLowerCase(Locale.ROOT));
      if (!pair.matches()) {
        throw settings.wrong(USER_TEAMS, "write it like ann:shop,bob:billing");
      }
      if (team.isEmpty() && pair.group(1).equals(user.strip().toLowerCase(Locale.ROOT))) {
        team = pair.group(2);
      }
    }
    return team;
  }
}
