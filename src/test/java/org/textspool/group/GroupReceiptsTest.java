package org.textspool.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.app.CallbackFactory;
import org.textspool.inbound.Callback;
import org.textspool.message.FileName;
import org.textspool.message.Receipt;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Postgres;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TwoWayKannel;

@Tag("slow")
class GroupReceiptsTest extends Scene {
  @Test
  void twoNodesSettleEachDoubtOnceAndTellOfEachReceiptOnce() throws Exception {
    List<String> texts = queue.fill(30);
    CountDownLatch bothNodes = new CountDownLatch(2);
    gateway.answer(
        request -> {
          bothNodes.countDown();
          bothNodes.await();
          String id =
              request.fields().get("dlr-url").replaceFirst(".*(" + FileName.ID + ").*", "$1");
          CallbackFactory.store(drainer.wiring())
              .store(
                  Callback.ofReceipts(
                      "default",
                      Instant.now(),
                      List.of(Receipt.of(id, "", Receipt.State.DELIVERED, ""))));
          return request.text().matches("m.?[37]")
              ? Response.CUT
              : Response.of(202, "0: Accepted for delivery");
        });
    cli.set("TEXTSPOOL_USERNAME", "tester")
        .set("TEXTSPOOL_PASSWORD", "kannel-password")
        .set("TEXTSPOOL_CALLBACK_SECRET", TwoWayKannel.SECRET);
    try (Postgres postgres = new Postgres()) {
      drainer.set("database", postgres.url());
      List<Object> options =
          List.of(
              "--watch",
              "--database",
              postgres.url(),
              "--workers",
              1,
              "--in-doubt",
              "hold",
              "--gateway",
              "kannel",
              "--from",
              TwoWayKannel.OUR_NUMBER,
              "--public-url",
              "http://127.0.0.1:" + Programs.freePort());
      List<Cli.Child> nodes = List.of(start(options.toArray()), start(options.toArray()));
      await()
          .until(
              () ->
                  queue.history("delivered").size() >= texts.size()
                      || !nodes.stream().allMatch(node -> node.process().isAlive()));
      for (Cli.Child node : nodes) {
        assertThat(node.process().isAlive()).as(Files.readString(node.err())).isTrue();
      }
      for (Cli.Child node : nodes) {
        node.signal("TERM");
        node.finish().expect(0);
      }
      assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
      assertThat(queue.history("in-doubt")).hasSize(6);
      assertThat(queue.recorded("sent")).containsExactlyInAnyOrderElementsOf(texts);
      assertThat(queue.recorded("delivered")).containsExactlyInAnyOrderElementsOf(texts);
    }
  }
}
