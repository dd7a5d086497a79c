package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.pacing.Pace;
import org.textspool.search.StatusView;
import org.textspool.store.Database;
import org.textspool.store.GatewayStatus;
import org.textspool.store.NodeStatus;
import org.textspool.store.NodeStatuses;
import org.textspool.store.Store;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class StatusTablesTest extends Scene {
  @Test
  void whatASenderKnowsOutlivesIt() throws Exception {
    outlives();
  }

  @Test
  @Tag("slow")
  void alsoInAGroup() throws Exception {
    try (Postgres postgres = new Postgres()) {
      drainer.set("database", postgres.url());
      outlives();
      drainer.close();
    }
  }

  @Test
  void theNextSenderKeepsQuietForAsLongAsTheLastWouldHave() throws Exception {
    queue.fill(2);
    drainer.clock.hold();
    drainer.set("rate", "1/h").watch();
    awaitAccepted(1);
    drainer.stop();

    drainer.watch().advanceUntil("1m", () -> gateway.acceptedCount() == 2);

    await().until(() -> queue.history("sent").size() == 2);
    List<Instant> times =
        queue.history("sent").stream().map(sent -> Instant.parse(sent.getString("time"))).toList();
    assertThat(Duration.between(times.get(0), times.get(1))).isGreaterThan(Duration.ofMinutes(59));
  }

  private void outlives() throws Exception {
    queue.fill(3);
    drainer.run();
    drainer.clock.advance("1m");
    queue.add("refused", TestQueue.ANN);
    gateway.answer(request -> FakeGateway.Response.of(401, "who are you"));
    drainer.run();

    StatusView status = StatusView.of(drainer.service().monitor().status(), null);
    assertThat(status.problem()).contains("who are you");
    assertThat(status.sent()).isEqualTo(3);
    assertThat(status.gateways()).singleElement().matches(seen -> !seen.up());
    assertThat(drainer.service().monitor().commandLineRuns())
        .extracting(run -> run.getString("status"))
        .containsExactly("FAILED", "COMPLETED");

    Store store = drainer.wiring().openStore();
    Instant now = Instant.ofEpochMilli(drainer.clock.millis());
    NodeStatus written =
        new NodeStatus(
            false,
            1,
            null,
            now,
            now,
            List.of(
                new GatewayStatus(
                    "main", new Pace(0.1, 2, "why"), now, null, now, Map.of("limit", 12.3))));
    store
        .database()
        .change(Database.Durability.LAZY, tx -> new NodeStatuses(tx).put("next", now, written));
    assertThat(NodeStatuses.predecessorIn(store)).isEqualTo(written);
  }
}
