package org.textspool.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256, without the checked exception that no JVM can throw. */
public final class Sha256 {
  /** A copy of it costs far less than a search of the security providers. */
  private static final MessageDigest UNUSED = lookUp();

  private Sha256() {}

  public static String hex(String text) {
    return hex(text.getBytes(UTF_8));
  }

  public static String hex(byte[] content) {
    return HexFormat.of().formatHex(newDigest().digest(content));
  }

  /** The first 64 bits, as a key that no two of some millions of texts share. */
  public static long firstLong(String text) {
    return ByteBuffer.wrap(newDigest().digest(text.getBytes(UTF_8))).getLong();
  }

  public static MessageDigest newDigest() {
    try {
      return (MessageDigest) UNUSED.clone();
    } catch (CloneNotSupportedException e) {
      return lookUp();
    }
  }

  private static MessageDigest lookUp() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
