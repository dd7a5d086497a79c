package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;

/** A crowd of requests against the command itself, with its default heap. */
@Tag("slow")
class ServeLimitsTest extends Scene {
  private static final String CALLBACKS = "/callbacks/default/";
  private final List<Socket> crowd = new ArrayList<>();
  private String password;
  private Cli.Child server;
  private ApiClient api;

  @BeforeEach
  void serve() throws Exception {
    password =
        cli.run("user", "add", "operator", "--role", "operator", "--queue", queue)
            .expect(0)
            .out()
            .strip();
    server =
        cli.set("JAVA_OPTS", "-Xmx256m -XX:+ExitOnOutOfMemoryError")
            .set("TEXTSPOOL_TOKEN", "test-only")
            .set("TEXTSPOOL_CALLBACK_SECRET", "test-only")
            .set(
                "TEXTSPOOL_RECIPIENTS_ALL",
                IntStream.range(100, 200)
                    .mapToObj(each -> "+12025550" + each)
                    .collect(Collectors.joining(",")))
            .start(
                "serve",
                "--queue",
                queue,
                "--listen",
                "127.0.0.1:0",
                "--gateway",
                "infobip",
                "--from",
                "Shop",
                "--url",
                gateway.url());
    await()
        .until(() -> Files.readString(server.out()).contains("/\n") || !server.process().isAlive());
    Matcher url = Pattern.compile("http://\\S+").matcher(Files.readString(server.out()));
    assertThat(url.find()).as(Files.readString(server.err())).isTrue();
    api = new ApiClient(url.group(), user -> password);
  }

  @AfterEach
  void hangUp() throws IOException {
    for (Socket socket : crowd) {
      socket.close();
    }
  }

  @Test
  void silentAndStalledClientsKeepNoStopAndNoHealthCheckWaiting() throws Exception {
    stop(ANN);
    String head =
        " HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer " + password + "\r\nContent-Length: ";
    connect(1200, "");
    connect(200, "POST " + CALLBACKS + "incoming?token=test-only" + head + "99\r\n\r\n{");
    connect(
        50,
        "POST "
            + CALLBACKS
            + "receipt?token=test-only"
            + head
            + "900000\r\n\r\n"
            + " ".repeat(30_000));
    connect(600, "POST /api/messages" + head + "60000\r\n\r\n" + " ".repeat(30_000));

    long began = System.nanoTime();
    assertThat(api.call(null, "/health/ready", null).statusCode()).isEqualTo(200);
    stop(BOB);
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofSeconds(15));
    await().until(() -> api.call("operator", "session", null).statusCode() == 503);
    hangUp();
    await().until(() -> api.call("operator", "opt-outs", null).body().contains(BOB));
  }

  // It takes about a minute of processor time, which a busy machine stretches.
  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void largeRequestsAtOnceAreServedOrRefusedWithinTheHeap() throws Exception {
    String receipts = "{'results':[" + "{},".repeat(330_000) + "{}]}";
    assertThat(atOnce(60, () -> api.call(null, CALLBACKS + "receipt?token=test-only", receipts)))
        .isSubsetOf(200, 400, 503);
    String alert = "{'alerts':[],'a':[" + "{'a':1},".repeat(250_000) + "{}]}";
    assertThat(atOnce(30, () -> api.call("operator", "alerts?to=all", alert)))
        .contains(400)
        .isSubsetOf(400, 503);
    String later =
        "{'to':'all','cut':true,'sendAt':'2099-01-01T00:00Z','text':'" + "x".repeat(60_000) + "'}";
    assertThat(atOnce(30, () -> api.call("operator", "messages", "[" + later + "," + later + "]")))
        .contains(400)
        .isSubsetOf(400, 503);
    api.post("messages", later);
    api.post("messages", later);
    assertThat(atOnce(8, () -> api.call("operator", "messages", null)))
        .contains(200)
        .isSubsetOf(200, 503);
    assertThat(ApiClient.assertProblem(api.call("operator", "messages?limit=5000", null), 400))
        .contains("8 MiB");
    stop(ANN);
    assertThat(server.process().isAlive()).isTrue();
  }

  private void stop(String from) throws Exception {
    assertThat(
            api.call(
                    null,
                    CALLBACKS + "incoming?token=test-only",
                    "{'results':[{'messageId':'%s','from':'%<s','to':'12025550100','text':'STOP'}]}"
                        .formatted(from.substring(1)))
                .statusCode())
        .isEqualTo(200);
  }

  private void connect(int clients, String request) throws IOException {
    for (int i = 0; i < clients; i++) {
      Socket socket = new Socket("127.0.0.1", URI.create(api.base()).getPort());
      crowd.add(socket);
      socket.getOutputStream().write(request.getBytes(UTF_8));
    }
  }

  /** A client that is still sending when it is refused may see only the end of its connection. */
  private static Set<Integer> atOnce(int clients, Callable<HttpResponse<String>> request)
      throws Exception {
    Callable<Integer> status =
        () -> {
          try {
            return request.call().statusCode();
          } catch (IOException refused) {
            return 503;
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    Set<Integer> statuses = new HashSet<>();
    for (Future<Integer> answer : threads.invokeAll(Collections.nCopies(clients, status))) {
      statuses.add(answer.get());
    }
    threads.shutdown();
    return statuses;
  }
}
