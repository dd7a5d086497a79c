package org.textspool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.http.client.utils.URLEncodedUtils;
import org.textspool.util.JsonText;

/** Takes both plain forms at {@code /sms}, and tells its counts at {@code /stats}. */
public final class Sandbox implements AutoCloseable {
  private static final int LONGEST_BODY = 1 << 20;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Behaviour behaviour;
  private final SandboxRules rules;
  private final Consumer<String> log;

  /** Port 0 takes a free one. */
  public Sandbox(int port, Behaviour behaviour, Consumer<String> log) throws IOException {
    // Otherwise each reply waits 40 ms for an acknowledgement, and idle connections are cut at 200.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "5000");
    this.behaviour = behaviour;
    this.rules = new SandboxRules(behaviour);
    this.log = log;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 2048);
    server.createContext("/sms", this::submit);
    server.createContext("/stats", exchange -> reply(exchange, 200, JsonText.line(rules::writeTo)));
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/sms";
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void submit(HttpExchange exchange) throws IOException {
    Map<String, String> fields = fields(exchange);
    String to = fields.getOrDefault("to", "");
    String text = fields.getOrDefault("text", "");
    SandboxRules.Ruling ruling = rules.enter(to, text, System.nanoTime());
    if (!ruling.isThrottled()) {
      LockSupport.parkNanos(behaviour.latency().toNanos());
      rules.leave();
    }
    log.accept((ruling.status() == 0 ? "cut" : ruling.status()) + "  " + to + "  " + text);
    if (ruling.status() == 0) {
      throw new IOException("the server cuts a connection whose handler fails");
    }
    if (ruling.status() == 429) {
      exchange.getResponseHeaders().add("Retry-After", "1");
    }
    reply(exchange, ruling.status(), ruling.body());
  }

  private static Map<String, String> fields(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readNBytes(LONGEST_BODY), UTF_8);
    Map<String, String> fields = new HashMap<>();
    if (body.startsWith("{")) {
      JsonText.parse(body)
          .ifPresent(
              json -> json.keySet().forEach(key -> fields.put(key, json.getString(key, ""))));
    } else {
      String form =
          body.isEmpty() ? requireNonNullElse(exchange.getRequestURI().getRawQuery(), "") : body;
      URLEncodedUtils.parse(form, UTF_8)
          .forEach(field -> fields.put(field.getName(), requireNonNullElse(field.getValue(), "")));
    }
    return fields;
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange
        .getResponseHeaders()
        .add("Content-Type", status == 200 ? "application/json" : "text/plain");
    exchange.sendResponseHeaders(status, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }
}
