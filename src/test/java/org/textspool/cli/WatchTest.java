package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

@Tag("slow")
class WatchTest extends Scene {
  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void aWatcherMissesNothingInABurstWithOrWithoutFileEvents(String events) throws Exception {
    Cli.Child watcher = watch("--file-events", events);
    List<String> texts = queue.fill(2500);
    awaitAccepted(texts.size());
    watcher.signal("TERM");
    assertThat(watcher.finish().expect(0).count("sent")).isEqualTo(texts.size());
    assertThat(gateway.duplicates()).isEmpty();
  }

  @Test
  void anIdleWatcherStartsNoExecution() throws Exception {
    queue.add("tomorrow", ANN, "sendAt", Instant.now().plusSeconds(86_400).toString());
    Cli.Child watcher = watch();
    cli.run(on("stop")).expect(0);
    watcher.finish().expect(0);
    assertThat(cli.run(on("executions")).json().getJsonArray("executions")).isEmpty();
  }

  @Test
  void aWatcherRidesOutAnOutageThatWouldEndARun() throws Exception {
    List<String> texts = queue.fill(60);
    gateway.answer(request -> Response.of(501, "down"));
    watch("--give-up-after", "100ms");
    await()
        .until(() -> cli.run(on("status")).json().getString("diagnosis").contains("is down since"));
    gateway.answer(request -> Response.OK);
    awaitAccepted(60);
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  void aWatcherSendsNothingUntilItsOptOutListIsBack() throws Exception {
    Path list = Files.writeString(folder.resolve("opt-out"), "");
    watch("--opt-out", list);
    Files.delete(list);
    queue.add("a", ANN);
    await()
        .until(() -> cli.run(on("status")).json().getString("diagnosis").contains("opt-out list"));
    assertThat(gateway.requests()).isEmpty();
    Files.writeString(list, "");
    awaitAccepted(1);
  }

  @Test
  void waitStaysUntilTheDeferredMessageHasGone() throws Exception {
    queue.add("a", ANN);
    gateway.answer(
        request -> gateway.requests().size() <= 3 ? Response.of(408, "later") : Response.OK);
    JsonObject result = run("--wait", "--backoff", "1s").expect(0).json();
    assertThat(Stream.of("sent", "deferred").map(result::getInt)).containsExactly(1, 0);
    assertThat(queue.history("deferred")).hasSize(1);
  }

  @Test
  void aRetryReachesARunningWatcher() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.of(408, "later"));
    watch("--backoff", "1h");
    await().until(() -> queue.history("deferred").size() == 1 && queue.isAtRest());
    gateway.answer(request -> Response.OK);
    assertThat(cli.run(on("retry"), "a.json").expect(0).count("done")).isEqualTo(1);
    awaitAccepted(1);
  }

  private Cli.Child watch(Object... options) throws Exception {
    Cli.Child watcher = cli.start(on("run"), "--url", gateway.url(), "--watch", List.of(options));
    await().until(() -> cli.run(on("status")).json().getBoolean("watcher"));
    return watcher;
  }
}
