package org.textspool.cli;

import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.textspool.api.Problem;
import org.textspool.util.Threads;
import org.xnio.IoUtils;
import org.xnio.StreamConnection;

/**
 * Shares out threads and connections, so that no crowd of other requests or of silent clients keeps
 * a health check or a STOP waiting.
 */
final class HttpLanes implements HttpHandler, AutoCloseable {
  /** A body of up to this size has arrived before its request gets a thread. */
  static final int SMALL_BODY = 16 * 1024;

  private final Lane health = Lane.of("health checks", 2, 128);
  private final Lane callbacks = Lane.of("callbacks", 32, 512);
  private final Lane largeCallbacks = Lane.of("large callbacks", 4, 32);
  private final Lane others = Lane.of("requests", 64, 512);
  private final HttpHandler application;
  private final int mostIdle;

  /** Those with no request at work, in the order in which they came to have none. */
  private final Set<StreamConnection> idle = new LinkedHashSet<>();

  /**
   * @param places for the requests that have a thread or wait for one
   */
  private record Lane(String name, ExecutorService threads, Semaphore places) {
    static Lane of(String name, int threads, int places) {
      return new Lane(
          name,
          Executors.newFixedThreadPool(threads, Threads.named("http")),
          new Semaphore(places));
    }
  }

  HttpLanes(HttpHandler application, int mostIdle) {
    this.application = application;
    this.mostIdle = mostIdle;
  }

  /** Past the limit the oldest is closed, since a newcomer is the likelier to have a request. */
  synchronized void markIdle(StreamConnection connection) {
    idle.add(connection);
    if (idle.size() > mostIdle && !idle.removeIf(each -> !each.isOpen())) {
      StreamConnection oldest = idle.iterator().next();
      idle.remove(oldest);
      oldest.getIoThread().execute(() -> IoUtils.safeClose(oldest));
    }
  }

  @Override
  public void handleRequest(HttpServerExchange exchange) {
    Lane lane = laneOf(exchange);
    if (!lane.places().tryAcquire()) {
      HttpListener.refuse(
          exchange, new Problem(503, "too many " + lane.name() + " are being served: try again"));
      return;
    }
    StreamConnection connection = ((HttpServerConnection) exchange.getConnection()).getChannel();
    synchronized (this) {
      idle.remove(connection);
    }
    exchange.dispatch(
        lane.threads(),
        (HttpHandler)
            dispatched -> {
              try {
                application.handleRequest(dispatched);
              } finally {
                lane.places().release();
                markIdle(connection);
              }
            });
  }

  @Override
  public void close() {
    List.of(health, callbacks, largeCallbacks, others).forEach(lane -> lane.threads().shutdown());
  }

  private Lane laneOf(HttpServerExchange exchange) {
    String path = exchange.getRequestPath();
    if (path.startsWith("/callbacks/")) {
      return exchange.getRequestContentLength() > SMALL_BODY ? largeCallbacks : callbacks;
    }
    return path.startsWith("/health/") && exchange.isRequestComplete() ? health : others;
  }
}
