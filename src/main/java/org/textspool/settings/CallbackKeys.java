package org.textspool.settings;

import java.util.List;

/** The settings by which gateways reach us with receipts and replies. */
public final class CallbackKeys {
  /** For all gateways. */
  public static final Key PUBLIC_URL =
      Key.open("public-url", "URL", null, "Where gateways reach this server, to give receipts.");

  public static final Key SECRET =
      Key.secret("callback-secret", "The token that the gateway's callbacks must carry.");
  public static final Key SIGNING_SECRET =
      Key.secret("signing-secret", "The key that the gateway signs its callbacks with.");
  public static final Key RECEIPTS =
      Key.open(
          "receipts", Key.SWITCH, "true", "With false, this gateway is asked for no receipts.");

  /** These describe the callbacks of a gateway that is not built in. */
  static final List<Key> CUSTOM =
      List.of(
          custom("when-delivered", "RULES", "receipts that mean delivered."),
          custom("when-undelivered", "RULES", "receipts that mean it never will be."),
          custom("when-opted-out", "RULES", "receipts and replies that mean an opt-out."),
          custom("receipt-id-at", "PLACE", "where a receipt has our id."),
          custom("receipt-gateway-id-at", "PLACE", "where a receipt has the gateway's id."),
          custom("receipt-reason-at", "PLACE", "where a receipt has its reason."),
          custom("incoming-id-at", "PLACE", "where an incoming message has its id."),
          custom("incoming-from-at", "PLACE", "where it has its sender."),
          custom("incoming-to-at", "PLACE", "where it has its recipient."),
          custom("incoming-text-at", "PLACE", "where it has its text."),
          custom("incoming-senders", "international|as-given", "how a sender's digits are read."),
          custom("callback-list-at", "PATH", "where a callback has an array of several."),
          custom("callback-answer", "TEXT", "the body that a callback is answered with."));

  private CallbackKeys() {}

  private static Key custom(String name, String label, String help) {
    return Key.open(name, label, null, "Custom gateway: " + help);
  }
}
