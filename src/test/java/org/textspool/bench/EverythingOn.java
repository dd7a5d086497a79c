package org.textspool.bench;

import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.file.PathUtils;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;

/** A server whose messages each have a key, get a receipt, and are reported to a webhook. */
final class EverythingOn {
  private static final int RECEIPTS_AT_ONCE = 16;

  private EverythingOn() {}

  static String measure(int messages, int workers, int latencyMillis) throws Exception {
    Path folder = Files.createTempDirectory("textspool-bench");
    ExecutorService receipts = Executors.newFixedThreadPool(RECEIPTS_AT_ONCE);
    try (Cli cli = Release.CURRENT.cli();
        FakeGateway gateway = new FakeGateway();
        FakeGateway hook = new FakeGateway()) {
      TestQueue queue = TestQueue.in(folder);
      for (int i = 0; i < messages; i++) {
        queue.add("m" + i, "+1202555%04d".formatted(100 + i % 90), "dedupKey", "k" + i);
      }
      Programs.run("sync");
      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      gateway.answer(
          request -> {
            Thread.sleep(latencyMillis);
            receipts.submit(delivered(client, request.fields().get("dlr-url")));
            return Response.of(202, "0: Accepted for delivery");
          });
      int port = Programs.freePort();
      cli.set("TEXTSPOOL_USERNAME", "bench")
          .set("TEXTSPOOL_PASSWORD", "bench-only")
          .set("TEXTSPOOL_CALLBACK_SECRET", "callbacks-only")
          .set("TEXTSPOOL_HOOK_BENCH_URL", hook.url())
          .set(
              "TEXTSPOOL_HOOK_BENCH_SECRET",
              "whsec_" + Base64.getEncoder().encodeToString(new byte[24]))
          .start(
              List.of("serve", "--queue", queue, "--workers", workers, "--from", "Bench"),
              List.of("--gateway", "kannel", "--url", gateway.base()),
              List.of("--listen", port, "--public-url", "http://127.0.0.1:" + port));
      await()
          .atMost(Duration.ofMinutes(5))
          .pollInterval(Duration.ofSeconds(1))
          .until(() -> hook.acceptedCount() >= 2 * messages);
      List<FakeGateway.Seen> sent = gateway.requests();
      long first = sent.get(0).nanos();
      double seconds = (last(sent) - first) / 1e9 + latencyMillis / 1000.0;
      return "%6.1f s, %d twice, %.2f of ideal; the hook had every sent and delivered after %.1f s"
          .formatted(
              seconds,
              gateway.duplicates().size(),
              messages * (latencyMillis / 1000.0) / workers / seconds,
              (last(hook.requests()) - first) / 1e9);
    } finally {
      receipts.shutdownNow();
      PathUtils.deleteDirectory(folder);
    }
  }

  private static Callable<Void> delivered(HttpClient client, String template) {
    HttpRequest receipt =
        HttpRequest.newBuilder(URI.create(template.replace("%d", "1").replace("%A", ""))).build();
    return () -> {
      client.send(receipt, HttpResponse.BodyHandlers.discarding());
      return null;
    };
  }

  private static long last(List<FakeGateway.Seen> requests) {
    return requests.get(requests.size() - 1).nanos();
  }
}
