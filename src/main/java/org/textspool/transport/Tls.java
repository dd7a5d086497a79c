package org.textspool.transport;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;

/**
 * The certificates that a gateway is reached with.
 *
 * @param authorities empty for the JVM's own
 * @param chain the client certificate and its issuers, or empty
 */
record Tls(
    List<X509Certificate> authorities, List<X509Certificate> chain, @Nullable PrivateKey key) {
  static Tls read(Settings own) {
    List<X509Certificate> authorities = certificates(own, GatewayKeys.CA_FILE);
    List<X509Certificate> chain = certificates(own, GatewayKeys.CLIENT_CERT);
    if (chain.isEmpty()) {
      if (own.isSet(GatewayKeys.CLIENT_KEY)) {
        throw own.missing(GatewayKeys.CLIENT_CERT);
      }
      return new Tls(authorities, chain, null);
    }
    Key keyFile =
        own.isSet(GatewayKeys.CLIENT_KEY) ? GatewayKeys.CLIENT_KEY : GatewayKeys.CLIENT_CERT;
    PublicKey certified = chain.get(0).getPublicKey();
    return new Tls(
        authorities,
        chain,
        own.parsed(keyFile, file -> Pem.key(Path.of(file), certified)).orElseThrow());
  }

  SSLContext context(KeyManager keys) {
    try {
      KeyStore trusted = null;
      if (!authorities.isEmpty()) {
        trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        for (X509Certificate authority : authorities) {
          trusted.setCertificateEntry("ca" + trusted.size(), authority);
        }
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {keys}, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot set up TLS", e);
    }
  }

  private static List<X509Certificate> certificates(Settings own, Key setting) {
    return own.parsed(setting, file -> Pem.certificates(Path.of(file))).orElse(List.of());
  }
}
