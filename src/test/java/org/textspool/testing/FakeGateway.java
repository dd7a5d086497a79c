package org.textspool.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.textspool.util.JsonText;

/** A gateway on loopback whose replies a test decides, and which logs what really reached it. */
public final class FakeGateway implements AutoCloseable {
  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "5000");
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Seen> requests = new ConcurrentLinkedQueue<>();
  private final Queue<Seen> accepted = new ConcurrentLinkedQueue<>();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger mostInFlight = new AtomicInteger();
  private int arrived;
  private int holdAfter = Integer.MAX_VALUE;
  private volatile boolean logging = true;
  private volatile Script script = request -> Response.OK;

  /** Decides a reply, and may take its time. */
  public interface Script {
    Response answer(Seen request) throws Exception;
  }

  /** A request. The fields are those of its query, form or JSON object. */
  public record Seen(
      long nanos,
      String method,
      String uri,
      Headers headers,
      String body,
      Map<String, String> fields) {
    public String to() {
      return fields.get("to");
    }

    public String text() {
      return fields.get("text");
    }

    public String header(String name) {
      return headers.getFirst(name);
    }

    public JsonObject json() {
      return JsonText.parse(body).orElseThrow();
    }
  }

  /** A reply. With a pause, its body is repeated without end. */
  public record Response(int status, String body, Map<String, String> headers, Duration pause) {
    public static final Response OK = of(200, "{\"id\":\"g1\"}");

    /** The message is taken, and the connection cut. */
    public static final Response CUT = of(0, "");

    public static Response of(int status, String body) {
      return new Response(status, body, Map.of(), null);
    }

    public static Response endless(String piece, Duration pause) {
      return new Response(200, piece, Map.of(), pause);
    }

    public static Response okAfter(long millis) throws InterruptedException {
      Thread.sleep(millis);
      return OK;
    }

    public Response with(String header, String value) {
      return new Response(status, body, Map.of(header, value), pause);
    }
  }

  public FakeGateway() {
    this(null);
  }

  /** Speaks HTTPS, unless the context is null. */
  public FakeGateway(SSLContext tls) {
    try {
      InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
      server = tls == null ? HttpServer.create(address, 2048) : HttpsServer.create(address, 2048);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public void answer(Script next) {
    script = next;
  }

  /** Later requests wait for a higher number, so that no run can end before a test has acted. */
  public synchronized void holdAfter(int requestsInAll) {
    holdAfter = requestsInAll;
    notifyAll();
  }

  public void release() {
    holdAfter(Integer.MAX_VALUE);
  }

  public synchronized boolean isHolding() {
    return arrived > holdAfter;
  }

  /** For runs whose requests would not fit in memory. */
  public void keepNoLog() {
    logging = false;
  }

  /** Holds every request until so many are in flight, so that a smaller pool cannot pass. */
  public void gather(int atOnce) {
    CountDownLatch all = new CountDownLatch(atOnce);
    answer(
        request -> {
          all.countDown();
          return all.await(60, TimeUnit.SECONDS)
              ? Response.okAfter(20)
              : Response.of(401, "too few at once");
        });
  }

  public String base() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  public String url() {
    return base() + "/sms";
  }

  public String template() {
    return url() + "?to={to}&text={text}";
  }

  public List<Seen> requests() {
    return List.copyOf(requests);
  }

  /** The texts that it took, with repeats. */
  public List<String> texts() {
    return accepted.stream().map(Seen::text).toList();
  }

  public int acceptedCount() {
    return accepted.size();
  }

  /** Each text as often as it came beyond the first time. */
  public List<String> duplicates() {
    Set<String> once = new HashSet<>();
    return texts().stream().filter(text -> !once.add(text)).toList();
  }

  public int mostInFlight() {
    return mostInFlight.get();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    Seen request = read(exchange);
    // A test that has seen this request may give the next script at once.
    Script chosen = script;
    if (logging) {
      requests.add(request);
    }
    mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    Response response;
    try {
      awaitTurn();
      response = chosen.answer(request);
    } catch (Exception e) {
      throw new IOException(e);
    } finally {
      inFlight.decrementAndGet();
    }
    if (logging && response.status() < 300) {
      accepted.add(request);
    }
    if (response.status() == 0) {
      throw new IOException("the server cuts a connection whose handler fails");
    }
    response.headers().forEach(exchange.getResponseHeaders()::add);
    byte[] body = response.body().getBytes(UTF_8);
    exchange.sendResponseHeaders(response.status(), response.pause() == null ? body.length : 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
      while (response.pause() != null && !Thread.currentThread().isInterrupted()) {
        out.flush();
        LockSupport.parkNanos(response.pause().toNanos());
        out.write(body);
      }
    }
  }

  private synchronized void awaitTurn() throws InterruptedException {
    int number = ++arrived;
    while (number > holdAfter) {
      wait();
    }
  }

  private static Seen read(HttpExchange exchange) throws IOException {
    long nanos = System.nanoTime();
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Map<String, String> fields = new HashMap<>();
    if (body.startsWith("{")) {
      JsonObject json = JsonText.parse(body).orElseThrow();
      json.forEach((key, value) -> fields.put(key, json.getString(key, value.toString())));
    } else {
      String form =
          body.isEmpty() ? requireNonNullElse(exchange.getRequestURI().getRawQuery(), "") : body;
      for (String field : form.split("&")) {
        String[] pair = field.split("=", 2);
        fields.put(pair[0], pair.length == 2 ? URLDecoder.decode(pair[1], UTF_8) : "");
      }
    }
    return new Seen(
        nanos,
        exchange.getRequestMethod(),
        exchange.getRequestURI().toString(),
        exchange.getRequestHeaders(),
        body,
        fields);
  }
}
