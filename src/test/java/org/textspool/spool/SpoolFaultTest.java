package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.ws.rs.DELETE;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.message.SendResult;
import org.textspool.search.Filter;
import org.textspool.testing.Drainer;
import org.textspool.testing.TestQueue;

/** Fails each step of each verb in turn, recovers, and looks for the message. */
class SpoolFaultTest {
  private static final FileName NAME = FileName.typed("a.json");
  private static final HistoryPolicy HISTORY = new HistoryPolicy(null, false);
  private static final Clock CLOCK = Clock.systemUTC();

  @TempDir Path folder;
  private int stepsLeft;
  private boolean crash;
  private boolean struck;

  /** The ids under which the gateway took the message, and all under which it saw it. */
  private final List<String> taken = new ArrayList<>();

  private final Set<String> seen = new HashSet<>();

  /** A message's way through the verbs. */
  enum Way {
    DELETE,
    PUT_BACK,
    PUT_BACK_UNDER_A_TAKEN_NAME,
    DEFER,
    FAIL,
    FAIL_AND_REQUEUE,
    HOLD_AND_REQUEUE
  }

  static Stream<Arguments> faults() {
    return Arrays.stream(Way.values())
        .flatMap(way -> Stream.of(arguments(way, true), arguments(way, false)));
  }

  /** After a crash no later step happens. After an error they do, as in a run that stops. */
  @ParameterizedTest
  @MethodSource("faults")
  void theMessageIsNeitherLostNorDoubledUnannounced(Way way, boolean crashes) throws Exception {
    crash = crashes;
    int step = 0;
    do {
      TestQueue queue = TestQueue.in(folder.resolve("step" + step));
      queue.add("a", ANN);
      taken.clear();
      seen.clear();
      runUntilFault(queue, way, step);
      finish(queue);
      String place = "at step " + step++;
      int dead = queue.failed().size() + queue.held().size();
      assertThat(taken.size() + dead)
          .as(place)
          .isBetween(1, 1 + (way == Way.DELETE ? queue.history("in-doubt").size() : 0));
      assertThat(seen).as(place).hasSizeLessThan(2);
      assertThat(queue.history("sent"))
          .as(place)
          .hasSizeBetween(Math.min(1, taken.size()) - (crashes ? 0 : 1), taken.size());
      assertThat(queue.waiting())
          .as(place)
          .hasSize(
              way == Way.PUT_BACK_UNDER_A_TAKEN_NAME
                      && !seen.isEmpty()
                      && Files.exists(NAME.in(queue.root()))
                  ? 1
                  : 0);
      assertThat(queue.root().resolve(".textspool/claimed")).as(place).isEmptyDirectory();
    } while (struck);
    assertThat(step).isGreaterThan(8);
  }

  /** As when a node of a group is fenced off, and neither its journal nor its files obey it. */
  @Test
  void aReplyThatReachedOnlyTheHistoryPreventsASecondRequest() throws Exception {
    TestQueue queue = TestQueue.in(folder);
    queue.add("a", ANN);
    try (Spool spool =
        new LocalStore(new QueueLayout(queue.root()))
            .open(LockOwner.thisProcess("run", CLOCK.instant()), HISTORY, CLOCK)) {
      ClaimedFile file =
          spool.claim(NAME, FileVersion.of(NAME.in(queue.root())).orElseThrow()).orElseThrow();
      JournalEntry leaving =
          spool.beginAttempt(
              file, Attempt.leaving(CLOCK.instant(), 1, "default", InDoubtPolicy.RESEND));
      SendResult accepted = new SendResult.Accepted("g1", null);
      spool.log(
          file,
          leaving.answered(accepted, CLOCK.instant(), leaving.attempts(), null).toHistoryLine());
    }
    finish(queue);
    assertThat(taken).isEmpty();
    assertThat(queue.waiting()).isEmpty();
    assertThat(queue.history("sent")).hasSize(1);
    assertThat(queue.history("in-doubt")).isEmpty();
  }

  private void runUntilFault(TestQueue queue, Way way, int steps) throws IOException {
    QueueLayout real = new QueueLayout(queue.root());
    real.prepare();
    QueueLayout layout = new QueueLayout(new FaultyFileSystem(this::step).wrap(queue.root()));
    FileJournal journal = new FileJournal(real);
    InvocationHandler faulty =
        (proxy, method, arguments) -> {
          step();
          return method.invoke(journal, arguments);
        };
    Spool spool =
        new Spool(
            layout,
            null,
            Claims.alone(layout),
            (Journal)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Journal.class}, faulty),
            new LocalStore(layout).history(HISTORY, CLOCK),
            CLOCK);
    stepsLeft = steps;
    struck = false;
    try {
      follow(way, spool, queue);
    } catch (IOException e) {
      assertThat(struck).as(e.toString()).isTrue();
    }
  }

  private void follow(Way way, Spool spool, TestQueue queue) throws IOException {
    ClaimedFile file =
        spool.claim(NAME, FileVersion.of(NAME.in(queue.root())).orElseThrow()).orElseThrow();
    attempt(
        spool,
        file,
        switch (way) {
          case DELETE -> new SendResult.Accepted("g1", null);
          case FAIL, FAIL_AND_REQUEUE -> new SendResult.Rejected("no", true);
          default -> new SendResult.PassingFault("later");
        });
    switch (way) {
      case DELETE -> spool.delete(file);
      case PUT_BACK, HOLD_AND_REQUEUE -> spool.putBack(file.claim());
      case PUT_BACK_UNDER_A_TAKEN_NAME -> {
        queue.put("a.json", "another message");
        spool.putBack(file.claim());
      }
      case DEFER -> spool.defer(file, 1, "later");
      case FAIL, FAIL_AND_REQUEUE -> spool.shelve(file, Event.FAILED, 1, "no");
    }
    if (way == Way.HOLD_AND_REQUEUE || way == Way.FAIL_AND_REQUEUE) {
      try (MessageActions actions =
          new MessageActions(new LocalStore(spool.layout()), HISTORY, CLOCK, "tester")) {
        actions.hold(stored(queue, MessageState.DEFERRED));
        actions.retry(
            stored(queue, way == Way.FAIL_AND_REQUEUE ? MessageState.FAILED : MessageState.HELD),
            null);
      }
    }
  }

  private void attempt(Spool spool, ClaimedFile file, SendResult result) throws IOException {
    JournalEntry leaving =
        spool.beginAttempt(
            file, Attempt.leaving(CLOCK.instant(), 1, "default", InDoubtPolicy.RESEND));
    seen.add(file.id());
    if (result instanceof SendResult.Accepted) {
      taken.add(file.id());
    }
    spool.endAttempt(
        file, leaving.answered(result, CLOCK.instant(), leaving.attempts(), null), null);
  }

  /** Recovers as the next run would, and sends the message if it is in the queue. */
  private void finish(TestQueue queue) throws IOException {
    try (Spool spool =
        new LocalStore(new QueueLayout(queue.root()))
            .open(LockOwner.thisProcess("run", CLOCK.instant()), HISTORY, CLOCK)) {
      spool.recovery(new Unheard()).recover();
      spool.acceptRetryRequests();
      for (StoredMessage message : stored(queue, MessageState.WAITING, MessageState.DEFERRED)) {
        if (message.message() != null) {
          ClaimedFile file = spool.claim(message.name(), message.version()).orElseThrow();
          attempt(spool, file, new SendResult.Accepted("g2", null));
          spool.delete(file);
        }
      }
    }
  }

  private static List<StoredMessage> stored(TestQueue queue, MessageState... states)
      throws IOException {
    return new Drainer(queue, "").finder().items(Set.of(states), Filter.ANY, 10).shown();
  }

  private void step() throws IOException {
    if (stepsLeft-- == 0 || (struck && crash)) {
      struck = true;
      throw new IOException("injected");
    }
  }
}
