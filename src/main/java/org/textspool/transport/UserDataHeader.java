package org.textspool.transport;

import java.util.Arrays;
import java.util.HexFormat;
import org.textspool.message.IncomingMessage;

/** The header of an SMS, which says whether it is one part of several (GSM 03.40). */
public final class UserDataHeader {
  private static final int SHORT_REFERENCE = 0;
  private static final int LONG_REFERENCE = 8;

  private UserDataHeader() {}

  /**
   * The message as the part that the header makes it, or else unchanged.
   *
   * @param header its length, and then elements that each have a kind, a length and data
   */
  public static IncomingMessage apply(byte[] header, IncomingMessage message) {
    int at = partElement(header);
    if (at < 0) {
      return message;
    }
    int end = at + 2 + header[at + 1];
    return message.asPart(
        HexFormat.of().formatHex(header, at + 2, end - 2),
        Byte.toUnsignedInt(header[end - 1]),
        Byte.toUnsignedInt(header[end - 2]));
  }

  /** The header with which these bytes begin if they are a part, and otherwise no bytes. */
  public static byte[] ofPart(byte[] content) {
    int length = content.length == 0 ? 0 : Byte.toUnsignedInt(content[0]) + 1;
    byte[] header = Arrays.copyOf(content, length);
    return length <= content.length && partElement(header) >= 0 ? header : new byte[0];
  }

  /** Where the element that numbers the part begins, or -1. */
  private static int partElement(byte[] header) {
    for (int at = 1; at + 1 < header.length; at += 2 + Byte.toUnsignedInt(header[at + 1])) {
      int kind = header[at];
      int length = header[at + 1];
      if (at + 2 + length <= header.length
          && ((kind == SHORT_REFERENCE && length == 3)
              || (kind == LONG_REFERENCE && length == 4))) {
        return at;
      }
    }
    return -1;
  }
}
