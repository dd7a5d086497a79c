package org.textspool.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.Sha256;

class EvidenceTest extends Scene {
  private static final String CODE = "Your code is 482913";

  @Test
  void aLoginPageHoldsItsMessageAndEndsTheRunWithTheRestIntact() throws Exception {
    queue.fill(20);
    gateway.answer(request -> Response.of(200, "<html><body>Sign in</body></html>"));
    Report report = drainer.set("workers", "1").run();
    assertThat(report.problem()).contains("when-accepted");
    assertThat(gateway.requests()).hasSize(1);
    assertThat(queue.held()).hasSize(1);
    assertThat(queue.waiting()).hasSize(19);
    gateway.answer(request -> Response.of(200, "OK").with("Content-Type", "text/html"));
    assertThat(drainer.run().counts().sent()).isEqualTo(19);
  }

  @Test
  void aWatcherTriesAgainOnlyAfterTenMinutes() throws Exception {
    queue.fill(5);
    List<Instant> asked = new CopyOnWriteArrayList<>();
    gateway.answer(
        request -> {
          asked.add(drainer.clock.instant());
          return Response.of(200, "{\"success\":" + (asked.size() > 1) + "}");
        });
    drainer.set("workers", "1").watch();
    await().until(() -> asked.size() == 5);
    drainer.stop();
    assertThat(Duration.between(asked.get(0), asked.get(1)))
        .isGreaterThanOrEqualTo(Duration.ofMinutes(10));
    assertThat(queue.held()).hasSize(1);
  }

  @Test
  void neitherAnEchoNorAPlainHashIsStored() throws Exception {
    queue.put("a.json", TestQueue.json(ANN, CODE));
    queue.put("b.json", TestQueue.json(BOB, CODE, "dedupKey", "k"));
    gateway.answer(
        request -> Response.of(request.to().equals(ANN) ? 400 : 200, "got " + request.text()));
    drainer.run();
    String plain = Sha256.hex(CODE.getBytes(UTF_8));
    assertThat(queue.reasonOf("failed/a.json")).contains("got ***");
    Files.delete(queue.root().resolve("failed/a.json"));
    assertThat(queue.everythingStored()).doesNotContain(CODE, plain);
    assertThat(queue.history("sent").get(0).getString("textHash"))
        .hasSize(64)
        .isEqualTo(queue.history("failed").get(0).getString("textHash"));
    assertThat(queue.query("SELECT text_hash FROM dedup_key", row -> row.number("text_hash")))
        .hasSize(1)
        .doesNotContain(Sha256.firstLong(CODE));
  }

  @Test
  void markSentSettlesOnlyWhatIsInDoubtAndSpendsItsKey() throws Exception {
    queue.add("doubt", ANN, "dedupKey", "k");
    queue.add("edited", ANN);
    queue.add("rejected", BOB);
    gateway.answer(request -> request.to().equals(ANN) ? Response.CUT : Response.of(400, "no"));
    drainer.set("in-doubt", "hold").set("keep-sent", "1d").run();
    queue.put("held/edited.json", TestQueue.json(ANN, "never left"));

    Cli.Result marked = cli.run(on("mark-sent"), "--all");
    assertThat(marked.expect(3).count("done")).isOne();
    assertThat(queue.held()).containsExactly("edited.json");
    assertThat(queue.failed()).containsExactly("rejected.json");
    assertThat(queue.root().resolve("held/doubt.json.reason")).doesNotExist();
    assertThat(queue.root().resolve("sent/doubt.json")).exists();
    assertThat(queue.history("sent"))
        .singleElement()
        .satisfies(event -> assertThat(event).containsKeys("by", "gateway", "textHash"));
    assertThat(cli.run(on("mark-sent"), "rejected.json").err()).contains("no message is in doubt");

    queue.add("doubt", ANN, "dedupKey", "k");
    drainer.run();
    assertThat(gateway.requests()).hasSize(3);
  }
}
