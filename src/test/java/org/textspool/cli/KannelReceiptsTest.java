package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.testing.TwoWayKannel;
import org.textspool.util.Durations;

/** A real {@code serve} and a real Kannel. {@code scripts/kill-test receipts} raises the kills. */
@Tag("slow")
class KannelReceiptsTest extends Scene {
  private static final int KILLS = Integer.getInteger("kills", 3);
  private static final int WORKERS = 8;
  private static final int CALLBACK_RETRIES = 50;
  private static final String DOUBT_WAIT = "60s";

  private final List<String> texts = new ArrayList<>();
  @AutoClose private TwoWayKannel kannel;
  private String address;

  @BeforeEach
  void startKannel() throws IOException {
    address = "127.0.0.1:" + Programs.freePort();
    kannel = new TwoWayKannel(folder, "http://" + address).retrying(CALLBACK_RETRIES).start();
    kannel
        .settings()
        .forEach(
            (name, value) -> {
              cli.set("TEXTSPOOL_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), value);
              drainer.set(name, value);
            });
  }

  @Test
  void shortLongAndUnicodeTextsAreEachDeliveredOnce() throws Exception {
    Map<String, String> byRef =
        Map.of("short", "Hello", "long", "x".repeat(400), "unicode", "Привет ".repeat(15));
    for (Map.Entry<String, String> text : byRef.entrySet()) {
      queue.put(
          text.getKey() + ".json", TestQueue.json(ANN, text.getValue(), "ref", text.getKey()));
    }
    // The listener alone, as a server between executions, beside a run that has no listener.
    try (InProcessServer listener = new InProcessServer(queue.root(), null)) {
      kannel.settings().forEach(listener::set);
      drainer.set("public-url", listener.url()).watch();
      await().until(() -> queue.history("delivered").size() >= 3);
      drainer.stop();
    }

    assertThat(kannel.awaitReceived(6)).hasSize(6);
    assertThat(queue.history("delivered"))
        .extracting(line -> line.getString("ref"))
        .containsExactlyInAnyOrderElementsOf(byRef.keySet());
    assertThat(cli.run(on("find"), "long").out()).contains("\"state\":\"delivered\"");
    assertThat(cli.run(on("report")).out())
        .contains("\"sent\":3", "\"delivered\":{\"messages\":3,\"segments\":6");
    assertThat(queue.everythingStored()).doesNotContain(TwoWayKannel.SECRET);
  }

  @Test
  void killsOfServeLoseNothingDoubleNothingAndHoldNothing() throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    for (int kill = 0; kill < KILLS; kill++) {
      topUp();
      int target = kannel.received().size() + 1 + random.nextInt(60);
      // Every fourth kill is timed from the start, so that some fall into start-up and recovery.
      long deadline =
          System.nanoTime() + (kill % 4 == 3 ? random.nextInt(1200) : 50_000) * 1_000_000L;
      Cli.Child child = serve();
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> kannel.received().size() >= target || System.nanoTime() > deadline);
      assertThat(child.process().isAlive()).as(Files.readString(child.err())).isTrue();
      child.kill();
    }
    finish(serve());

    List<String> atTheCentre = kannel.received().stream().map(TwoWayKannel.Sms::text).toList();
    Set<String> distinct = new HashSet<>(atTheCentre);
    System.out.printf(
        "receipts: %d kills, %d messages, %d lost, %d in doubt, %d settled by a receipt, %d"
            + " duplicates, %d held, %d delivered%n",
        KILLS,
        texts.size(),
        texts.size() - distinct.size(),
        queue.history("in-doubt").size(),
        queue.history("sent").stream().filter(line -> line.containsKey("reason")).count(),
        atTheCentre.size() - distinct.size(),
        queue.held().size(),
        queue.history("delivered").size());
    assertThat(sorted(atTheCentre)).isEqualTo(sorted(texts));
    assertThat(sorted(queue.recorded("sent"))).isEqualTo(sorted(texts));
    assertThat(queue.recorded("delivered")).doesNotHaveDuplicates();
    assertThat(queue.held()).isEmpty();
  }

  /** A message whose request never left goes after the wait, which only the script sits out. */
  private void finish(Cli.Child last) throws Exception {
    boolean scripted = System.getProperty("kills") != null;
    await()
        .atMost(Duration.ofSeconds(scripted ? 150 : 60))
        .pollInterval(Duration.ofMillis(250))
        .until(
            () -> {
              int reached = kannel.received().size();
              return scripted
                  ? queue.waiting().isEmpty()
                      && queue.history("sent").size() + queue.held().size() >= texts.size()
                  : queue
                          .recorded("in-doubt")
                          .containsAll(
                              queue.waiting().stream()
                                  .map(name -> name.replace(".json", ""))
                                  .toList())
                      && queue.history("delivered").size() == reached
                      && queue.history("sent").size() == reached;
            });
    last.signal("TERM");
    last.finish();
    if (!scripted) {
      drainer.clock.set(Instant.now().plus(Durations.parse(DOUBT_WAIT)));
      drainer.run();
    }
    kannel.awaitReceived(texts.size() - queue.held().size());
  }

  private Cli.Child serve() throws IOException {
    return cli.start(
        on("serve"), "--listen", address, "--workers", WORKERS, "--doubt-wait", DOUBT_WAIT);
  }

  private void topUp() throws IOException {
    while (texts.size() < kannel.received().size() + (KILLS > 10 ? 600 : 150)) {
      texts.add("m" + texts.size());
      queue.add(texts.get(texts.size() - 1), "+1202555%04d".formatted(100 + texts.size() % 90));
    }
  }

  private static List<String> sorted(List<String> names) {
    return names.stream().sorted().toList();
  }
}
