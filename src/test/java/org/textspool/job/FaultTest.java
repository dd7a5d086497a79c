package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.textspool.app.RunPlan;
import org.textspool.app.Wiring;
import org.textspool.group.Membership;
import org.textspool.message.FileName;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.LockOwner;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.SendResult;
import org.textspool.policy.Validation;
import org.textspool.routing.Assessment;
import org.textspool.routing.Blame;
import org.textspool.schedule.Pickup;
import org.textspool.spool.Claim;
import org.textspool.spool.Place;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Attempt;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Nodes;
import org.textspool.store.Store;
import org.textspool.testing.FaultyFileSystem;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/**
 * Fails each file operation and each write on a message's way in turn, recovers, and looks for it.
 */
class FaultTest extends Scene {
  private static final FileName NAME = FileName.typed("a.json");

  private int stepsLeft = Integer.MAX_VALUE;
  private boolean crash;
  private boolean struck;

  /** How the first attempt ends, and what happens to the file meanwhile. */
  enum Way {
    SENT,
    PUT_BACK,
    PUT_BACK_UNDER_A_TAKEN_NAME,
    FAILED,
    HELD_IN_DOUBT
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
      String text = "step" + step;
      queue.put(NAME.toString(), TestQueue.json(ANN, text, "ref", text));
      List<String> requests = new ArrayList<>();
      runUntilFault(way, step++, requests);
      drainer.run();
      gateway.requests().stream()
          .filter(seen -> seen.text().equals(text))
          .forEach(seen -> requests.add(seen.header("Idempotency-Key").replace("\"", "")));
      check(way, text, requests);
    } while (struck);
    assertThat(step).isGreaterThan(8);
  }

  private void check(Way way, String text, List<String> requests) throws IOException {
    long ends = count("sent", text) + count("failed", text) + count("held", text);
    assertThat(ends).as(text).isEqualTo(1);
    assertThat(new HashSet<>(requests)).as(text).hasSizeLessThan(2);
    long allowed = way == Way.SENT ? 1 + count("in-doubt", text) : way == Way.HELD_IN_DOUBT ? 1 : 2;
    assertThat((long) requests.size()).as(text).isBetween(count("sent", text), allowed);
    assertThat(queue.waiting()).as(text).isEmpty();
    assertThat(queue.failed()).as(text).hasSameSizeAs(queue.history("failed"));
    assertThat(queue.held()).as(text).hasSameSizeAs(queue.history("held"));
    assertThat(queue.root().resolve(".textspool/claimed")).as(text).isEmptyDirectory();
  }

  private long count(String event, String text) throws IOException {
    return queue.history(event).stream()
        .filter(line -> text.equals(line.getString("ref", "")))
        .count();
  }

  private void runUntilFault(Way way, int steps, List<String> requests) throws IOException {
    Wiring wiring = drainer.wiring();
    Store store = wiring.openStore();
    new Pickup(store.database(), wiring.layout(), wiring.reader(), drainer.clock)
        .pass(Set.of(Place.QUEUE));
    MessageRow row =
        store.database().read(tx -> new Messages(tx).named(NAME)).stream()
            .filter(each -> each.state() == MessageRow.State.WAITING)
            .findFirst()
            .orElseThrow();
    QueueLayout faulty = new QueueLayout(new FaultyFileSystem(this::step).wrap(queue.root()));
    struck = false;
    LockOwner owner = LockOwner.thisProcess("run", drainer.clock.instant());
    try (Membership member = Membership.join(store, faulty, owner, 1)) {
      stepsLeft = steps;
      follow(way, row, member, failing(store.database()), requests);
    } catch (IOException e) {
      assertThat(struck).as(e.toString()).isTrue();
    }
    stepsLeft = Integer.MAX_VALUE;
    store.database().change(Database.Durability.LAZY, tx -> new Nodes(tx).evict(owner.token()));
  }

  /** The steps of the reader, the processor and the writer. */
  private void follow(
      Way way, MessageRow row, Membership member, Database database, List<String> requests)
      throws IOException {
    RunPlan plan = drainer.wiring().check();
    Instant now = drainer.clock.instant();
    Message message = Message.of(new Recipient(ANN), "text");
    Message written =
        new Message(
            message.to(),
            "text",
            null,
            false,
            message.schedule(),
            row.facts().ref(),
            null,
            List.of(),
            message.options(),
            message.fit());
    Validation validation = plan.validator().validate(written, now, row.past(), now);
    Claim claim = member.claims().claim(Place.QUEUE, NAME, row.id()).orElseThrow();
    ClaimedMessage claimed =
        new ClaimedMessage(
            null, row, claim, written, validation, plan.validator().gateways().of(written));
    InDoubtPolicy policy = way == Way.HELD_IN_DOUBT ? InDoubtPolicy.HOLD : InDoubtPolicy.RESEND;
    AttemptRecorder.Writer writer =
        new AttemptRecorder.Writer() {
          @Override
          public <T> T write(Database.Work<T> work) throws IOException {
            return database.write(Database.Durability.SYNCED, work);
          }
        };
    MessageRow leaving =
        new AttemptRecorder(writer, member, plan.planner(), plan.history(), drainer.clock)
            .begin(claimed, Attempt.leaving(now, 1, "default", policy), 1)
            .row();
    requests.add(row.id());
    if (way == Way.PUT_BACK_UNDER_A_TAKEN_NAME) {
      queue.put(NAME.toString(), TestQueue.json(BOB, "another message"));
    }
    OutcomeRecorder outcomes =
        new OutcomeRecorder(database, plan.planner(), plan.history(), drainer.clock);
    new Mover(database, member, member.claims(), null, notice -> {})
        .finish(List.of(new Mover.Move(end(way, claimed, leaving, outcomes), claim)));
  }

  private MessageRow end(
      Way way, ClaimedMessage claimed, MessageRow leaving, OutcomeRecorder outcomes)
      throws IOException {
    SendResult reply =
        switch (way) {
          case SENT -> new SendResult.Accepted("g1", null);
          case FAILED -> new SendResult.Rejected("no", true);
          case HELD_IN_DOUBT -> new SendResult.InDoubt("no answer", true);
          default -> new SendResult.PassingFault("later");
        };
    Assessment assessment = new Assessment(reply, Blame.OPEN, null);
    if (reply instanceof SendResult.Accepted accepted) {
      outcomes.accepted(claimed, leaving, accepted, assessment).await();
      return leaving.becoming(MessageRow.State.SENT, "", drainer.clock.instant());
    }
    Outcome outcome =
        way == Way.FAILED
            ? Outcome.FAILED
            : way == Way.HELD_IN_DOUBT ? Outcome.HELD : Outcome.AGAIN;
    return outcomes.notAccepted(
        claimed,
        leaving,
        reply,
        assessment,
        RetryPolicy.Decision.end(outcome, "why", leaving.past().attempts()));
  }

  /** Each write can fail before its commit, and after it. */
  private Database failing(Database real) {
    return new Database() {
      @Override
      public <T> T read(Work<T> work) throws IOException {
        return real.read(work);
      }

      @Override
      public <T> T write(Durability durability, Work<T> work) throws IOException {
        step();
        T result = real.write(durability, work);
        step();
        return result;
      }

      @Override
      public <T> Pending<T> writeSoon(Work<T> work) {
        return () -> write(Durability.SYNCED, work);
      }

      @Override
      public Database waiting(Supplier<Duration> patience, Consumer<String> announce) {
        return this;
      }
    };
  }

  private void step() throws IOException {
    if (stepsLeft-- == 0 || (struck && crash)) {
      struck = true;
      throw new IOException("injected");
    }
  }
}
