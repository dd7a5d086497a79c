package org.textspool.settings;

import java.util.List;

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

  /** Set by the command {@code serve} and by no user, so it is not among {@link #ALL}. */
  public static final Key SERVING =
      Key.toggle("serving", "Stay up when every gateway refuses the account.");

  public static final List<Key> ALL = List.of(LISTEN, DLR_HOSTS, ALERT_TEMPLATE, ALERT_WINDOW);

  private ServerKeys() {}
}
