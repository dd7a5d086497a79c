package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.textspool.app.Spooler;
import org.textspool.app.Wiring;
import org.textspool.events.EventLog;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.message.SendResult;
import org.textspool.spool.Attempt;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.FileVersion;
import org.textspool.spool.InDoubtPolicy;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.Spool;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway.Response;

/** Events outlive the history's settings, the queue's lock and crashes. */
class KeptEventsTest extends HookScene {
  @Test
  void withoutAHistoryEventsAreKeptUnlistedUntilHandedOver() throws Exception {
    shop.answer(request -> Response.of(503, "later"));
    queue.add("a", ANN);
    drainer.set("history", "off").run();
    assertThat(cli.run(on("list"), "--events").expect(0).out()).doesNotContain(ANN);
    drainer.clock.advance("29d");
    assertThat(prune()).isEmpty();
    shop.answer(request -> Response.OK);
    drainer.run();
    prune();
    assertThat(shop.acceptedCount()).isOne();
    assertThat(queue.everythingStored()).doesNotContain(ANN);
  }

  @Test
  void pruningWaitsForAHookUpToItsLimitAndThenSaysSo() throws Exception {
    drainer.set("history", "1d").run();
    queue.add("a", ANN);
    new Drainer(queue, gateway.url()).run();
    drainer.clock.advance("29d");
    assertThat(prune()).isEmpty();
    assertThat(status().backlog()).isOne();
    drainer.clock.advance("3d");
    assertThat(prune()).singleElement().asString().contains("hook shop", "deleted");
    assertThat(List.of(status().backlog(), status().lostDays())).containsExactly(0L, 1L);
  }

  @Test
  void aSpoiltCursorRepeatsEventsButNoneFromBeforeTheHook() throws Exception {
    queue.add("old", ANN);
    new Drainer(queue, gateway.url()).run();
    queue.add("a", ANN);
    drainer.run();
    Files.writeString(state("hooks/shop/state.json"), "");
    drainer.run();
    assertThat(heard()).containsExactly("message.sent a", "message.sent a");
  }

  @Test
  void twoServersShareAHookWithoutTheQueuesLockAndEitherCarriesOnAlone() throws Exception {
    Wiring wiring = drainer.wiring();
    try (Spooler second = new Spooler(news -> {})) {
      try (Spooler first = new Spooler(news -> {})) {
        first.serveHooks(wiring, wiring.store());
        await().until(() -> Files.exists(state("hooks/shop/state.json")));
        second.serveHooks(wiring, wiring.store());
        queue.add("a", ANN);
        cli.run(on("hold"), "a.json").expect(0);
      }
      cli.run(on("drop"), "a.json").expect(0);
    }
    assertThat(heard()).containsExactly("message.held a", "message.dropped a");
  }

  @Test
  void aDeferralThatOnlyTheJournalHasBecomesAnEvent() throws Exception {
    drainer.run();
    Path file = queue.add("a", ANN, "ref", "r1");
    Instant now = drainer.clock.now();
    try (Spool dying =
        drainer
            .wiring()
            .store()
            .open(LockOwner.thisProcess("run", now), drainer.wiring().history(), drainer.clock)) {
      ClaimedFile claimed =
          dying.claim(FileName.of(file), FileVersion.of(file).orElseThrow()).orElseThrow();
      JournalEntry leaving =
          dying.beginAttempt(claimed, Attempt.leaving(now, 1, "default", InDoubtPolicy.RESEND));
      dying.endAttempt(
          claimed,
          leaving.answered(
              new SendResult.PassingFault("HTTP 500"),
              now,
              leaving.attempts().plusDeferral(now),
              now.plusSeconds(3600)),
          null);
    }
    drainer.run();
    drainer.run();
    assertThat(heard()).containsExactly("message.deferred a");
    assertThat(shop.requests().get(0).body()).contains("\"ref\":\"r1\"");
  }

  @Test
  void aHoldThatEndedBetweenItsRenameAndItsLineBecomesAnEvent() throws Exception {
    drainer.run();
    queue.add("a", ANN, "ref", "r1");
    Files.writeString(state("history"), "in the way of the line");
    assertThat(cli.run(on("hold"), "a.json").exit()).isNotZero();
    assertThat(queue.held()).containsExactly("a.json");
    Files.delete(state("history"));
    drainer.clock.advance("2h");
    drainer.run();
    drainer.run();
    assertThat(heard()).containsExactly("message.held a");
    assertThat(shop.requests().get(0).body()).contains("\"ref\":\"r1\"");
  }

  private List<String> prune() throws IOException {
    List<String> news = new ArrayList<>();
    try (EventLog log =
        drainer.wiring().store().history(drainer.wiring().history(), drainer.clock)) {
      log.maintain(news::add);
    }
    return news;
  }
}
