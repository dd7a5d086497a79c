package org.textspool.spool;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** One version of one file's content. */
public record Fingerprint(Stamp stamp, String sha256) {
  public static Fingerprint of(Stamp stamp, byte[] content) {
    return new Fingerprint(stamp, sha256(content));
  }

  public static String sha256(byte[] content) {
    return HexFormat.of().formatHex(newDigest().digest(content));
  }

  public static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
