package org.textspool.transport;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.apache.http.ssl.SSLContexts;
import org.jspecify.annotations.Nullable;

/**
 * How a gateway is reached.
 *
 * @param timeout for a whole attempt, from connecting to the last byte of the reply
 * @param trust null for the JVM's own certificate authorities
 */
public record HttpSettings(
    int connections, Duration timeout, @Nullable SSLContext trust, @Nullable String proxy) {
  /** Trusts the authorities in a PEM file, and no others. */
  public static SSLContext trusting(Path certificates) {
    try (InputStream pem = Files.newInputStream(certificates)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate found : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("ca" + store.size(), found);
      }
      if (store.size() == 0) {
        throw new CertificateException("empty");
      }
      return SSLContexts.custom().loadTrustMaterial(store, null).build();
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("give a readable file of PEM certificates", e);
    }
  }
}
