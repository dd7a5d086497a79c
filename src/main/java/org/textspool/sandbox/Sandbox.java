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
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.http.client.utils.URLEncodedUtils;
import org.textspool.util.JsonText;

/**
 * Takes both plain forms at {@code /sms}, tells its counts at {@code /stats}, and lets a person
 * play a recipient at its root.
 */
public final class Sandbox implements AutoCloseable {
  /** The settings by which textspool asks the sandbox for receipts, and reads its calls. */
  public static final Map<String, String> TWO_WAY =
      Map.of(
          "body", "{\"to\":\"{to}\",\"text\":\"{text}\",\"reportTo\":\"{receipt-url}\"}",
          "when-delivered", "/status=delivered",
          "when-undelivered", "/status=failed",
          "receipt-reason-at", "/error",
          "incoming-id-at", "/id",
          "incoming-from-at", "/from",
          "incoming-text-at", "/text");

  private static final int LONGEST_BODY = 1 << 20;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Behaviour behaviour;
  private final SandboxRules rules;
  private final Phones phones;
  private final Consumer<String> log;

  /** Port 0 takes a free one. */
  public Sandbox(int port, Behaviour behaviour, Consumer<String> log) throws IOException {
    // Otherwise each reply waits 40 ms for an acknowledgement, and idle connections are cut at 200.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "5000");
    this.behaviour = behaviour;
    this.rules = new SandboxRules(behaviour);
    this.log = log;
    this.phones = new Phones(log);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 2048);
    server.createContext("/sms", this::submit);
    server.createContext("/stats", exchange -> reply(exchange, 200, JsonText.line(rules::writeTo)));
    server.createContext("/", this::play);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return pageUrl() + "sms";
  }

  public String pageUrl() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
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
    if (ruling.status() == 0 || ruling.status() == 200) {
      phones.deliver(to, text, fields.getOrDefault("reportTo", ""));
    }
    if (ruling.status() == 0) {
      throw new IOException("the server cuts a connection whose handler fails");
    }
    if (ruling.status() == 429) {
      exchange.getResponseHeaders().add("Retry-After", "1");
    }
    reply(exchange, ruling.status(), ruling.body());
  }

  private void play(HttpExchange exchange) throws IOException {
    String host = String.valueOf(exchange.getRequestHeaders().getFirst("Host"));
    String origin =
        requireNonNullElse(exchange.getRequestHeaders().getFirst("Origin"), "http://" + host);
    if (!host.matches("(127[.]0[.]0[.]1|localhost)(:[0-9]+)?")
        || !origin.equals("http://" + host)) {
      reply(exchange, 403, "a page of another site cannot use the sandbox");
      return;
    }
    switch (exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath()) {
      case "GET /" ->
          reply(
              exchange,
              200,
              "text/html",
              IOUtils.resourceToString("/org/textspool/sandbox/phone.html", UTF_8));
      case "GET /arrived" ->
          reply(exchange, 200, JsonText.of(Map.of("messages", phones.arrived())));
      case "POST /reply" -> {
        Map<String, String> fields = fields(exchange);
        Optional<String> problem =
            phones.reply(fields.getOrDefault("from", ""), fields.getOrDefault("text", ""));
        reply(
            exchange,
            problem.isEmpty() ? 200 : 502,
            "text/plain",
            problem
                .map(why -> "The reply was not taken: " + why + ".")
                .orElse("textspool has the reply."));
      }
      default -> reply(exchange, 404, "messages go to /sms");
    }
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
    reply(exchange, status, status == 200 ? "application/json" : "text/plain", text);
  }

  private static void reply(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }
}
