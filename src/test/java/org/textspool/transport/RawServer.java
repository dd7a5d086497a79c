package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback server for what a proper HTTP server would not do. Requests must have no body. */
final class RawServer implements AutoCloseable {
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();

  /** Deals with a request whose head has been read, and says whether to wait for another. */
  interface Handler {
    boolean handle(Socket socket, String head) throws Exception;
  }

  RawServer(Handler handler) throws IOException {
    this(new ServerSocket(0, 500, InetAddress.getLoopbackAddress()), handler);
  }

  RawServer(ServerSocket listener, Handler handler) {
    this.listener = listener;
    threads.submit(
        () -> {
          while (true) {
            Socket socket = listener.accept();
            sockets.add(socket);
            threads.submit(() -> serve(socket, handler));
          }
        });
  }

  /** Writes a 200, and returns true. */
  static boolean reply(Socket socket, String headers, byte[] body) throws IOException {
    String head = "HTTP/1.1 200 OK\r\n" + headers + "Content-Length: " + body.length + "\r\n\r\n";
    socket.getOutputStream().write((head + new String(body, ISO_8859_1)).getBytes(ISO_8859_1));
    return true;
  }

  static boolean accept(Socket socket, String head) throws IOException {
    return reply(socket, "", new byte[0]);
  }

  int port() {
    return listener.getLocalPort();
  }

  String url(String scheme) {
    return scheme + "://127.0.0.1:" + port() + "/?to={to}&text={text}";
  }

  List<String> requests() {
    return List.copyOf(requests);
  }

  int connections() {
    return sockets.size();
  }

  void dropConnections() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    dropConnections();
  }

  private Void serve(Socket socket, Handler handler) throws Exception {
    try (socket) {
      BufferedReader in =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      StringBuilder head = new StringBuilder();
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        head.append(line).append('\n');
        if (line.isEmpty()) {
          requests.add(head.toString());
          if (!handler.handle(socket, head.toString())) {
            break;
          }
          head.setLength(0);
        }
      }
    }
    return null;
  }
}
