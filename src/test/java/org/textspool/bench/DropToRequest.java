package org.textspool.bench;

import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

/** How long a JSON file that is renamed in takes to reach the gateway, under a watcher. */
final class DropToRequest {
  private DropToRequest() {}

  static String measure(Release release, int files, Duration gap) throws Exception {
    Path folder = Files.createTempDirectory("textspool-bench");
    try (FakeGateway gateway = new FakeGateway();
        Cli cli = release.cli()) {
      TestQueue queue = TestQueue.in(folder);
      queue.add("first", ANN);
      cli.start("run", "--watch", "--queue", queue, "--url", gateway.url());
      await().until(() -> gateway.acceptedCount() == 1);
      Map<String, Long> dropped = new HashMap<>();
      for (int i = 0; i < files; i++) {
        Thread.sleep(gap.toMillis());
        Path draft =
            Files.writeString(queue.root().resolve(".draft"), TestQueue.json(ANN, "m" + i));
        dropped.put("m" + i, System.nanoTime());
        Files.move(draft, queue.root().resolve("m" + i + ".json"));
      }
      await().until(() -> gateway.acceptedCount() > files);
      double[] millis =
          gateway.requests().stream()
              .skip(1)
              .mapToDouble(request -> (request.nanos() - dropped.get(request.text())) / 1e6)
              .sorted()
              .toArray();
      return "median %.0f ms, 99%% within %.0f ms"
          .formatted(millis[files / 2], millis[(int) Math.ceil(files * 0.99) - 1]);
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }
}
