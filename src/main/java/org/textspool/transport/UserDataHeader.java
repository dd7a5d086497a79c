package org.textspool.transport;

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
    int at = 1;
    while (at + 1 < header.length) {
      int kind = header[at];
      int length = Byte.toUnsignedInt(header[at + 1]);
      int end = at + 2 + length;
      if (end <= header.length
          && ((kind == SHORT_REFERENCE && length == 3)
              || (kind == LONG_REFERENCE && length == 4))) {
        return message.asPart(
            HexFormat.of().formatHex(header, at + 2, end - 2),
            Byte.toUnsignedInt(header[end - 1]),
            Byte.toUnsignedInt(header[end - 2]));
      }
      at = end;
    }
    return message;
  }
}
