package org.textspool.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Keys the hashes that outlive a message's file, since a short code can be guessed from a plain
 * one. It keys a text's SHA-256 and not the text, so that the hashes of earlier releases can be
 * converted. For one thread at a time.
 */
public final class QueueSecret {
  private static final String ALGORITHM = "HmacSHA256";

  private final Mac mac;

  QueueSecret(String secret) {
    try {
      mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JVM has " + ALGORITHM, e);
    }
  }

  public static QueueSecret of(Transaction tx) throws IOException {
    return tx.secret();
  }

  static String random() {
    byte[] secret = new byte[32];
    new SecureRandom().nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  public String hex(String plain) {
    return HexFormat.of().formatHex(mac.doFinal(plain.getBytes(UTF_8)));
  }

  public long number(String plain) {
    return ByteBuffer.wrap(mac.doFinal(plain.getBytes(UTF_8))).getLong();
  }

  public long number(long plain) {
    return number(Long.toString(plain));
  }
}
