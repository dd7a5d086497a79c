package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The digests that calls are signed with: those of gateways, and our webhooks. */
public final class Signatures {
  private Signatures() {}

  public static byte[] hmac(String algorithm, String key, byte[]... pieces) {
    return hmac(new SecretKeySpec(key.getBytes(UTF_8), algorithm), pieces);
  }

  public static byte[] hmac(SecretKeySpec key, byte[]... pieces) {
    try {
      Mac mac = Mac.getInstance(key.getAlgorithm());
      mac.init(key);
      for (byte[] piece : pieces) {
        mac.update(piece);
      }
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static byte[] md5(String text) {
    try {
      return MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Takes a time that depends only on the length of what was given. */
  public static boolean same(String given, String expected) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
  }

  public static boolean sameHex(String given, byte[] expected) {
    return same(given.toLowerCase(Locale.ROOT), HexFormat.of().formatHex(expected));
  }
}
