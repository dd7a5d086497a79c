package org.textspool.cli;

import io.undertow.UndertowOptions;
import io.undertow.server.DefaultByteBufferPool;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.GracefulShutdownHandler;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.server.handlers.RequestBufferingHandler;
import io.undertow.server.protocol.http.HttpOpenListener;
import io.undertow.util.Headers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.api.Problem;
import org.xnio.ChannelListener;
import org.xnio.ChannelListeners;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.StreamConnection;
import org.xnio.Xnio;
import org.xnio.XnioExecutor;
import org.xnio.XnioWorker;
import org.xnio.channels.AcceptingChannel;

/** Undertow on one address. It keeps clients within the limits, and lets their requests finish. */
final class HttpListener implements AutoCloseable {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(\\[[0-9a-fA-F:.]+]|[\\w.-]+):)?([0-9]{1,5})");

  private static final int BUFFER = 8 * 1024;

  private final HttpLimits limits;
  private final GracefulShutdownHandler application;
  private final HttpLanes lanes;
  private final XnioWorker worker;
  private final AcceptingChannel<StreamConnection> socket;
  private volatile boolean stopping;

  HttpListener(InetSocketAddress address, HttpLimits limits, HttpHandler handler)
      throws IOException {
    this.limits = limits;
    lanes = new HttpLanes(new HttpContinueReadHandler(handler), limits.connections());
    application =
        new GracefulShutdownHandler(
            new RequestBufferingHandler(lanes, HttpLanes.SMALL_BODY / BUFFER + 1));
    HttpOpenListener http =
        new HttpOpenListener(
            new DefaultByteBufferPool(true, BUFFER, limits.connections(), 0),
            OptionMap.builder()
                .set(UndertowOptions.MAX_HEADER_SIZE, limits.headerBytes())
                .set(UndertowOptions.MAX_ENTITY_SIZE, limits.bodyBytes())
                .set(UndertowOptions.REQUEST_PARSE_TIMEOUT, (int) limits.headers().toMillis())
                .set(UndertowOptions.NO_REQUEST_TIMEOUT, (int) limits.idle().toMillis())
                .getMap());
    http.setRootHandler(this::admit);
    // Undertow's builder tells nobody of a connection until it has a request.
    ChannelListener<StreamConnection> opened =
        connection -> {
          lanes.markIdle(connection);
          SendsmsConduit.addTo(connection);
          http.handleEvent(connection);
        };
    worker =
        Xnio.getInstance(HttpListener.class.getClassLoader())
            .createWorker(
                OptionMap.create(Options.WORKER_IO_THREADS, 1, Options.THREAD_DAEMON, true));
    try {
      socket =
          worker.createStreamConnectionServer(
              address,
              ChannelListeners.openListenerAdapter(opened),
              OptionMap.builder()
                  .set(Options.TCP_NODELAY, true)
                  .set(Options.REUSE_ADDRESSES, true)
                  .set(Options.BACKLOG, 4096)
                  .set(Options.WRITE_TIMEOUT, (int) limits.body().toMillis())
                  .getMap());
    } catch (IOException e) {
      worker.shutdown();
      throw new IOException(
          "cannot listen on %s:%d (%s): choose another address with --listen"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    socket.resumeAccepts();
  }

  /** Reads the setting {@code listen}. A port alone is on loopback. */
  static InetSocketAddress addressOf(String typed) {
    Matcher parts = ADDRESS.matcher(typed);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw new IllegalArgumentException(
          "give an address and a port, such as 127.0.0.1:8080 or [::1]:8080");
    }
    InetSocketAddress address =
        new InetSocketAddress(
            Objects.requireNonNullElse(parts.group(1), "127.0.0.1"),
            Integer.parseInt(parts.group(2)));
    if (address.isUnresolved()) {
      throw new IllegalArgumentException("no host has that name");
    }
    return address;
  }

  String url() {
    InetSocketAddress bound = socket.getLocalAddress(InetSocketAddress.class);
    String host = bound.getAddress().getHostAddress();
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + bound.getPort() + "/";
  }

  void refuseNewRequests() {
    stopping = true;
    application.shutdown();
  }

  @Override
  public void close() {
    refuseNewRequests();
    try {
      application.awaitShutdown(limits.body().toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    IoUtils.safeClose(socket);
    lanes.close();
    worker.shutdown();
  }

  private void admit(HttpServerExchange exchange) throws Exception {
    SendsmsConduit.restore(exchange);
    if (stopping) {
      refuse(exchange, new Problem(503, "the server is stopping"));
    } else if (exchange.getRequestContentLength() > limits.bodyBytes()) {
      refuse(exchange, new Problem(413, "the body is over " + limits.bodyBytes() / 1024 + " KiB"));
    } else {
      limitTimeOfBody(exchange);
      application.handleRequest(exchange);
    }
  }

  /** A time-out for each read would let a client hold a thread for ever, a byte at a time. */
  private void limitTimeOfBody(HttpServerExchange exchange) {
    if (!exchange.isRequestComplete()) {
      XnioExecutor.Key deadline =
          exchange
              .getIoThread()
              .executeAfter(
                  () -> {
                    if (!exchange.isRequestComplete()) {
                      IoUtils.safeClose(exchange.getConnection());
                    }
                  },
                  limits.body().toMillis(),
                  TimeUnit.MILLISECONDS);
      exchange.addExchangeCompleteListener(
          (ended, next) -> {
            deadline.remove();
            next.proceed();
          });
    }
  }

  static void refuse(HttpServerExchange exchange, Problem problem) {
    exchange.setStatusCode(problem.status()).setPersistent(false);
    exchange.getResponseHeaders().put(Headers.CONTENT_TYPE, Problem.TYPE);
    if (problem.status() == 503) {
      exchange.getResponseHeaders().put(Headers.RETRY_AFTER, Problem.RETRY_SECONDS);
    }
    exchange.getResponseSender().send(problem.toJson());
  }
}
