package org.textspool.message;

import java.util.regex.Pattern;

/**
 * Exactly one destination. Nothing but digits gets in, because some gateways read a blank or a
 * comma as the start of a second recipient.
 *
 * @param address E.164 with its plus, or the bare digits of a short code
 */
public record Recipient(String address) {
  private static final Pattern ADDRESS = Pattern.compile("\\+?[0-9]{2,17}");

  public Recipient {
    if (!ADDRESS.matcher(address).matches()) {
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
}
