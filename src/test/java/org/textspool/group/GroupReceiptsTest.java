package org.textspool.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.textspool.app.ReceiptStore;
import org.textspool.message.FileName;
import org.textspool.message.Receipt;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Postgres;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TwoWayKannel;

class GroupReceiptsTest extends Scene {
  @AutoClose private final ReceiptStore callbacks = new ReceiptStore();

  @Test
  void twoNodesSettleEachDoubtOnceAndTellOfEachReceiptOnce() throws Exception {
    List<String> texts = queue.fill(30);
    gateway.answer(
        request -> {
          String id =
              request.fields().get("dlr-url").replaceFirst(".*(" + FileName.ID + ").*", "$1");
          callbacks.store(
              drainer.wiring(),
              "default",
              List.of(Receipt.of(id, "", Receipt.State.DELIVERED, "")));
          return request.text().matches("m.?[37]")
              ? Response.CUT
              : Response.of(202, "0: Accepted for delivery");
        });
    try (Postgres postgres = new Postgres();
        Drainer first = new Drainer(queue, gateway.base());
        Drainer second = new Drainer(queue, gateway.base())) {
      for (Drainer node : List.of(first, second)) {
        node.set("database", postgres.url()).set("workers", "2").set("in-doubt", "hold");
        node.set("gateway", "kannel")
            .set("username", "tester")
            .set("password", "kannel-password")
            .set("from", TwoWayKannel.OUR_NUMBER);
        node.set("public-url", "http://127.0.0.1:" + Programs.freePort())
            .set("callback-secret", TwoWayKannel.SECRET)
            .start();
      }
      first.finish();
      second.finish();
      first.run();
    }
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(queue.history("in-doubt")).hasSize(6);
    assertThat(queue.recorded("sent")).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(queue.recorded("delivered")).containsExactlyInAnyOrderElementsOf(texts);
  }
}
