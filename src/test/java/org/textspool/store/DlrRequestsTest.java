package org.textspool.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.hooks.HookEvent;
import org.textspool.testing.Scene;

class DlrRequestsTest extends Scene {
  private static final String ID = "0b9f6c1e-6f0a-4c55-9d3b-3f1f6f2f7a10";

  @Test
  void aHostIsOwedOnlyItsOwnCallsUntilTheRequestIsOld() throws Exception {
    Instant now = Instant.now();
    MessageEvent sent =
        new MessageEvent(now, Event.SENT, ID, "a.json", 0, null, null, "", null, "");
    drainer
        .wiring()
        .openStore()
        .database()
        .change(
            Database.Durability.LAZY,
            tx -> {
              DlrRequests requests = new DlrRequests(tx);
              requests.add("dlr-a.test", Map.of(ID, "http://a.test/s3cret"), 8, now);
              requests.add("dlr-b.test", Map.of("other", "http://b.test/"), 8, now);
              assertThat(requests.prune(now.plus(Duration.ofDays(29)))).isFalse();
              new Outbox(tx).post(sent);
              assertThat(requests.prune(now.plus(Duration.ofDays(31)))).isTrue();
              new Outbox(tx).post(sent);
              assertThat(new HookBacklog(tx, "dlr-b.test").fresh()).isEmpty();
              List<HookBacklog.Entry> owed = new HookBacklog(tx, "dlr-a.test").fresh();
              assertThat(owed).hasSize(1);
              HookEvent event = HookEvent.of(owed.get(0).data());
              assertThat(event.dlrUrl()).hasToString("http://a.test/s3cret");
              assertThat(event.body()).doesNotContain("s3cret");
            });
  }
}
