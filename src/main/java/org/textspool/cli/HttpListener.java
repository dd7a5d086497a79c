package org.textspool.cli;

import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.DefaultByteBufferPool;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.GracefulShutdownHandler;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.util.Headers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.api.Problem;
import org.xnio.IoUtils;
import org.xnio.Options;
import org.xnio.XnioExecutor;

/** Undertow on one address. It keeps clients within the limits, and lets their requests finish. */
final class HttpListener implements AutoCloseable {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(\\[[0-9a-fA-F:.]+]|[\\w.-]+):)?([0-9]{1,5})");

  private final HttpLimits limits;
  private final GracefulShutdownHandler application;
  private final Undertow undertow;
  private volatile boolean stopping;

  HttpListener(InetSocketAddress address, HttpLimits limits, HttpHandler handler)
      throws IOException {
    this.limits = limits;
    application = new GracefulShutdownHandler(new HttpContinueReadHandler(handler));
    // Past its limit a connection is accepted only to be refused in words, and past this not at
    // all.
    int mostAccepted = 2 * limits.connections();
    undertow =
        Undertow.builder()
            .addHttpListener(address.getPort(), address.getAddress().getHostAddress())
            .setIoThreads(1)
            .setWorkerThreads(limits.connections())
            .setWorkerOption(Options.WORKER_TASK_CORE_THREADS, limits.connections())
            .setWorkerOption(Options.THREAD_DAEMON, true)
            .setByteBufferPool(new DefaultByteBufferPool(true, 8 * 1024, limits.connections(), 0))
            .setSocketOption(Options.CONNECTION_HIGH_WATER, mostAccepted)
            .setSocketOption(Options.CONNECTION_LOW_WATER, mostAccepted)
            .setSocketOption(Options.WRITE_TIMEOUT, (int) limits.body().toMillis())
            .setServerOption(UndertowOptions.ENABLE_STATISTICS, true)
            .setServerOption(UndertowOptions.MAX_HEADER_SIZE, limits.headerBytes())
            .setServerOption(UndertowOptions.MAX_ENTITY_SIZE, limits.bodyBytes())
            .setServerOption(
                UndertowOptions.REQUEST_PARSE_TIMEOUT, (int) limits.headers().toMillis())
            .setServerOption(UndertowOptions.NO_REQUEST_TIMEOUT, (int) limits.idle().toMillis())
            .setHandler(this::admit)
            .build();
    try {
      undertow.start();
    } catch (RuntimeException e) {
      if (e.getCause() instanceof IOException cause) {
        throw new IOException(
            "cannot listen on %s:%d (%s): choose another address with --listen"
                .formatted(address.getHostString(), address.getPort(), cause.getMessage()),
            e);
      }
      throw e;
    }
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
    InetSocketAddress bound = (InetSocketAddress) undertow.getListenerInfo().get(0).getAddress();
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
    undertow.stop();
  }

  private void admit(HttpServerExchange exchange) throws Exception {
    if (stopping) {
      refuse(exchange, new Problem(503, "the server is stopping"));
    } else if (undertow.getListenerInfo().get(0).getConnectorStatistics().getActiveConnections()
        > limits.connections()) {
      refuse(
          exchange,
          new Problem(503, "the server has over " + limits.connections() + " connections"));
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

  private static void refuse(HttpServerExchange exchange, Problem problem) {
    exchange.setStatusCode(problem.status()).setPersistent(false);
    exchange.getResponseHeaders().put(Headers.CONTENT_TYPE, Problem.TYPE);
    if (problem.status() == 503) {
      exchange.getResponseHeaders().put(Headers.RETRY_AFTER, Problem.RETRY_SECONDS);
    }
    exchange.getResponseSender().send(problem.toJson());
  }
}
