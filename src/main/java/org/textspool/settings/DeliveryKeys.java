package org.textspool.settings;

/** The settings for learning what became of a message after its request. */
public final class DeliveryKeys {
  public static final Key DOUBT_WAIT =
      Key.open(
          "doubt-wait",
          "TIME",
          null,
          "How long a message in doubt waits for evidence. Default: 2m with receipts, else 0.");
  public static final Key RECEIPT_POLL =
      Key.open(
          "receipt-poll",
          "TIME|off",
          "off",
          "Ask the gateway for receipts, first after this time.");

  private DeliveryKeys() {}
}
