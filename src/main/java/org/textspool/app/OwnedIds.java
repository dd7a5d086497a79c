package org.textspool.app;

import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.textspool.message.FileName;
import org.textspool.util.Sha256;

/**
 * Message ids that tell who queued the message. The last 48 bits are a hash of the rest and the
 * user's name, so the owner is known for as long as the id is, on any node, with nothing stored.
 */
public final class OwnedIds {
  private static final int RANDOM_PART = 24;
  private static final Pattern ID = Pattern.compile(FileName.ID);

  private OwnedIds() {}

  static String newId(String user) {
    return completed(UUID.randomUUID().toString(), user);
  }

  public static boolean isOwner(String user, String id) {
    return ID.matcher(id).matches() && completed(id, user).equals(id);
  }

  private static String completed(String id, String user) {
    String random = id.substring(0, RANDOM_PART);
    return random + HexFormat.of().toHexDigits(Sha256.firstLong(random + user), 12);
  }
}
