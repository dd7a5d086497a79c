package org.textspool.transport;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** Offers the client certificate, if there is one, and notes that the server asked for it. */
final class ClientKeyManager extends X509ExtendedKeyManager {
  /** A socket's handshake runs in the thread that connects. */
  private static final ThreadLocal<Boolean> ASKED = new ThreadLocal<>();

  private final Tls tls;

  ClientKeyManager(Tls tls) {
    this.tls = tls;
  }

  /** Whether the handshake that this thread has just made asked for a certificate. Answers once. */
  static boolean wasAsked() {
    boolean asked = ASKED.get() != null;
    ASKED.remove();
    return asked;
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    ASKED.set(true);
    PrivateKey key = tls.key();
    return key != null && Arrays.asList(keyTypes).contains(key.getAlgorithm()) ? "client" : null;
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return tls.chain().toArray(X509Certificate[]::new);
  }

  @Override
  public @Nullable PrivateKey getPrivateKey(String alias) {
    return tls.key();
  }

  @Override
  public String[] getClientAliases(String keyType, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public String[] getServerAliases(String keyType, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return null;
  }
}
