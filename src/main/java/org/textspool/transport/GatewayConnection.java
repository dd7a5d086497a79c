package org.textspool.transport;

import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.config.MessageConstraints;
import org.apache.http.impl.conn.DefaultManagedHttpClientConnection;

/** A pooled connection that knows whether it may carry another request, and logs no traffic. */
final class GatewayConnection extends DefaultManagedHttpClientConnection {
  private static final int BUFFER = 8 * 1024;
  private static final MessageConstraints LIMITS =
      MessageConstraints.custom().setMaxLineLength(16 * 1024).setMaxHeaderCount(200).build();

  /** The check takes a millisecond, which a connection in constant use is spared. */
  private static final long CHECK_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final ConnectionReuse reuse;
  private final AddressOrder addresses;
  private long replies;
  private long idleSince;

  GatewayConnection(ConnectionReuse reuse, AddressOrder addresses) {
    super("gateway", BUFFER, BUFFER, null, null, LIMITS, null, null, null, null);
    this.reuse = reuse;
    this.addresses = addresses;
  }

  @Override
  public void bind(Socket socket) throws IOException {
    super.bind(socket);
    replies = 0;
    if (socket.isConnected()) {
      addresses.noteConnected(socket.getInetAddress());
    }
  }

  @Override
  public HttpResponse receiveResponseHeader() throws HttpException, IOException {
    try {
      HttpResponse response = super.receiveResponseHeader();
      replies++;
      idleSince = System.nanoTime();
      return response;
    } catch (IOException e) {
      if (replies == 1) {
        reuse.noteFailedReuse();
      }
      throw e;
    }
  }

  /** Asked before each reuse. The caller closes a stale connection and opens it anew. */
  @Override
  public boolean isStale() {
    Socket socket = getSocket();
    if (socket == null) {
      return true;
    }
    if (!reuse.isSafe() && reuse.examine(socket, idleSince)) {
      letGoOfSocket();
      return true;
    }
    return !reuse.isSafe()
        || (System.nanoTime() - idleSince >= CHECK_AFTER_NANOS && !ConnectionReuse.isOpen(socket));
  }

  private void letGoOfSocket() {
    try {
      bind(new Socket());
    } catch (IOException e) {
      // The attempt has been aborted, which has closed the socket.
    }
  }
}
