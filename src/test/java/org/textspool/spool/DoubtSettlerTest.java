package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.message.Receipt;
import org.textspool.message.ReceiptTerms;
import org.textspool.message.SendResult;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** Cuts off each step of settling in turn, and lets the next run finish. */
class DoubtSettlerTest extends Scene {
  private int stepsLeft;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theMessageEndsAsSentOnceAndGetsNoFurtherRequest(boolean held) throws Exception {
    gateway.answer(request -> Response.CUT);
    int steps = 0;
    do {
      TestQueue own = TestQueue.in(folder.resolve("step" + steps));
      QueueLayout layout = new QueueLayout(own.root());
      own.add("a", ANN);
      String id = leaveInDoubt(layout, held);
      stepsLeft = steps;
      settleUntilFault(layout);

      String place = "at step " + steps++;
      try (Spool spool = open(layout)) {
        spool.recovery(new Unheard()).recover();
        new DoubtSettler(spool, new Unheard()).settleProven();
      }
      assertThat(own.history("sent"))
          .as(place)
          .extracting(line -> line.getString("id"))
          .containsExactly(id);
      assertThat(own.waiting()).as(place).isEmpty();
      assertThat(own.held()).as(place).isEmpty();
      assertThat(layout.claimed()).as(place).isEmptyDirectory();
    } while (stepsLeft < 0);
    assertThat(steps).isGreaterThan(8);
  }

  private String leaveInDoubt(QueueLayout layout, boolean held) throws IOException {
    FileName name = FileName.typed("a.json");
    try (Spool spool = open(layout)) {
      ClaimedFile file =
          spool.claim(name, FileVersion.of(name.in(layout.root())).orElseThrow()).orElseThrow();
      Instant now = spool.now();
      JournalEntry leaving =
          spool.beginAttempt(
              file,
              Attempt.leaving(now, 1, "default", InDoubtPolicy.HOLD)
                  .under(new ReceiptTerms(true, Duration.ofMinutes(2))));
      spool.doubts().note(leaving);
      spool.endAttempt(
          file,
          leaving.answered(
              new SendResult.InDoubt("cut", true), now, leaving.attempts().plusDoubt(true), now),
          null);
      if (held) {
        spool.shelve(file, Event.HELD, 1, "cut");
      } else {
        spool.defer(file, 1, "cut");
      }
      spool
          .doubts()
          .onReceipts("default", List.of(Receipt.of(file.id(), "", Receipt.State.PASSING, "")));
      return file.id();
    }
  }

  private void settleUntilFault(QueueLayout real) throws IOException {
    QueueLayout layout = new QueueLayout(new FaultyFileSystem(this::step).wrap(real.root()));
    try (FileJournal journal = new FileJournal(real);
        EventLog history =
            new LocalStore(real).history(drainer.wiring().history(), drainer.clock)) {
      Spool spool = new Spool(layout, null, Claims.alone(layout), journal, history, drainer.clock);
      new DoubtSettler(spool, new Unheard()).settleProven();
    } catch (IOException e) {
      assertThat(stepsLeft).as(e.toString()).isNegative();
    }
  }

  private Spool open(QueueLayout layout) throws IOException {
    return new LocalStore(layout)
        .open(
            LockOwner.thisProcess("run", drainer.clock.instant()),
            drainer.wiring().history(),
            drainer.clock);
  }

  private void step() throws IOException {
    if (stepsLeft-- <= 0) {
      throw new IOException("injected");
    }
  }
}
