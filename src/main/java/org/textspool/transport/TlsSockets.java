package org.textspool.transport;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import javax.net.ssl.SSLSocket;
import org.apache.http.conn.ssl.SSLConnectionSocketFactory;
import org.apache.http.protocol.HttpContext;

/**
 * Opens TLS connections, and finds a refused client certificate before a request has left. Under
 * TLS 1.3 the client's handshake ends before the server has checked that certificate, and the
 * refusal can look like a connection that was cut after the request.
 */
final class TlsSockets extends SSLConnectionSocketFactory {
  private static final int REFUSAL_WAIT_MILLIS = 500;

  private volatile boolean accepted;

  /** The server asked for a client certificate, and then ended the handshake. */
  static final class CertificateRefusedException extends IOException {
    private static final long serialVersionUID = 1L;

    CertificateRefusedException(IOException cause) {
      super(cause);
    }
  }

  TlsSockets(Tls tls) {
    super(tls.context(new ClientKeyManager(tls)));
  }

  /** A certificate can expire or be revoked, so after a failure the next connection waits again. */
  void noteFailure() {
    accepted = false;
  }

  @Override
  public Socket createLayeredSocket(Socket plain, String host, int port, HttpContext context)
      throws IOException {
    SSLSocket socket;
    try {
      socket = (SSLSocket) super.createLayeredSocket(plain, host, port, context);
    } catch (IOException e) {
      throw ClientKeyManager.wasAsked() && !(e instanceof SocketTimeoutException)
          ? new CertificateRefusedException(e)
          : e;
    }
    if (ClientKeyManager.wasAsked()
        && !accepted
        && socket.getSession().getProtocol().equals("TLSv1.3")) {
      awaitRefusal(socket);
    }
    return socket;
  }

  private void awaitRefusal(SSLSocket socket) throws CertificateRefusedException {
    try {
      socket.setSoTimeout(REFUSAL_WAIT_MILLIS);
      throw new EOFException(
          socket.getInputStream().read() < 0 ? "it closed the connection" : "it answered unasked");
    } catch (SocketTimeoutException e) {
      accepted = true;
    } catch (IOException e) {
      throw new CertificateRefusedException(e);
    }
  }
}
