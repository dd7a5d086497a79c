package org.textspool.message;

/**
 * Exactly one destination. Nothing but digits gets in, because some gateways read a blank or a
 * comma as the start of a second recipient.
 *
 * @param address E.164 with its plus, or the bare digits of a short code
 */
public record Recipient(String address) {
  public Recipient {
    if (!isDigits(address.startsWith("+") ? address.substring(1) : address)) {
      throw new IllegalArgumentException("not a number or a short code: " + address);
    }
  }

  public boolean isShortCode() {
    return !address.startsWith("+");
  }

  /** The address without a plus. */
  public String digits() {
    return isShortCode() ? address : address.substring(1);
  }

  @Override
  public String toString() {
    return address;
  }

  private static boolean isDigits(String digits) {
    for (int i = 0; i < digits.length(); i++) {
      if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
        return false;
      }
    }
    return digits.length() >= 2 && digits.length() <= 17;
  }
}
