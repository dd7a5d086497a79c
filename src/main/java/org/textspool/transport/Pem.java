package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.util.Disk;

/**
 * Reads certificates and keys. An {@link IllegalArgumentException} gives the cure for a bad file.
 */
final class Pem {
  private static final Pattern KEY =
      Pattern.compile("(?s)-----BEGIN ([A-Z]+ )?PRIVATE KEY-----(.*?)-----END [A-Z ]+-----");
  private static final Pattern NO_CERTIFICATE =
      Pattern.compile("(?s)-----BEGIN [A-Z ]*(KEY|PARAMETERS)-----.*?-----END [A-Z ]+-----\\s*");
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;

  private Pem() {}

  /** The file may hold a key too. */
  static List<X509Certificate> certificates(Path file) {
    String cure = "give a readable file of PEM certificates";
    try {
      byte[] certificates = NO_CERTIFICATE.matcher(read(file)).replaceAll("").getBytes(ISO_8859_1);
      List<X509Certificate> found =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(certificates))
              .stream()
              .map(X509Certificate.class::cast)
              .toList();
      if (found.isEmpty()) {
        throw new IllegalArgumentException(cure);
      }
      return found;
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(cure, e);
    }
  }

  /** The private key that belongs to a certificate's public one. */
  static PrivateKey key(Path file, PublicKey certified) {
    Matcher block = KEY.matcher(read(file));
    if (!block.find()) {
      throw new IllegalArgumentException("give a PEM file with the private key as client-key");
    }
    if (block.group().contains("ENCRYPTED")) {
      throw new IllegalArgumentException(
          "remove the key's passphrase, as with: openssl pkey -in OLD -out NEW");
    }
    String cure = "give the key that belongs to the first certificate in client-cert";
    try {
      byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(
                      block.group(1) == null ? encoded : asPkcs8(encoded, certified)));
      if (!isPair(key, certified)) {
        throw new IllegalArgumentException(cure);
      }
      return key;
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(cure, e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1).replaceFirst("^\u00EF\u00BB\u00BF", "");
    } catch (IOException e) {
      throw new IllegalArgumentException("give a readable file (" + Disk.describe(e) + ")", e);
    }
  }

  private static boolean isPair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (certified.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> certified.getAlgorithm();
            });
    signature.initSign(key);
    signature.update((byte) 0);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update((byte) 0);
    return signature.verify(signed);
  }

  /**
   * Java reads only PKCS #8, while many tools write "RSA PRIVATE KEY" or "EC PRIVATE KEY". Those
   * lack just a version and the algorithm, which is the first member of the public key.
   */
  private static byte[] asPkcs8(byte[] bare, PublicKey certified) {
    byte[] publicKey = certified.getEncoded();
    int algorithm = publicKey[1] < 0 ? 2 + (publicKey[1] & 0x7F) : 2;
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    members.writeBytes(new byte[] {2, 1, 0});
    members.write(publicKey, algorithm, 2 + (publicKey[algorithm + 1] & 0x7F));
    members.writeBytes(der(OCTET_STRING, bare));
    return der(SEQUENCE, members.toByteArray());
  }

  private static byte[] der(int tag, byte[] content) {
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    value.write(tag);
    if (content.length > 0xFF) {
      value.write(0x82);
      value.write(content.length >> 8);
    } else if (content.length > 0x7F) {
      value.write(0x81);
    }
    value.write(content.length);
    value.writeBytes(content);
    return value.toByteArray();
  }
}
