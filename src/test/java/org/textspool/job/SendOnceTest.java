package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.textspool.app.Action;
import org.textspool.search.Filter;
import org.textspool.search.MessageState;
import org.textspool.search.StoredMessage;
import org.textspool.store.SpentKeys;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.OnPostgres;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** What {@code dedupKey} promises, on a single machine and in a group. */
class SendOnceTest extends Scene {

  @Test
  void ofManyCopiesOneGoesToEachRecipientAndTheRestUseNoneOfTheRate() throws Exception {
    for (int i = 0; i < 30; i++) {
      copy("c" + i, "hello");
    }
    queue.put("bob.json", TestQueue.json(BOB, "hello", "dedupKey", "booking-7"));
    Counts counts = drainer.set("workers", "4").set("rate", "5/s").run().counts();

    assertThat(gateway.requests())
        .extracting(FakeGateway.Seen::to)
        .containsExactlyInAnyOrder(ANN, BOB);
    assertThat(counts).isEqualTo(new Counts(2, 0, 0, 0, 0, 0, 0, 29, 0));
    assertThat(counts.leftAnyBehind()).isFalse();
    assertThat(queue.recorded("duplicate")).hasSize(29).doesNotContain("c0");
    assertThat(Duration.ofNanos(drainer.clock.nanos()))
        .isLessThan(Duration.ofSeconds(getClass().isAnnotationPresent(OnPostgres.class) ? 60 : 1));
  }

  @Test
  void aKeyIsRememberedWithoutTheHistoryUntilItsTimeIsUp() throws Exception {
    drainer.set("history", "off").set("dedup-for", "2h");
    for (String pause : List.of("119m", "2m", "0")) {
      copy("a", "hello");
      drainer.run();
      drainer.clock.advance(pause);
    }
    assertThat(gateway.texts()).containsExactly("hello", "hello");
    assertThat(queue.everythingStored()).doesNotContain("booking-7");
  }

  @Test
  void aFirstCopyThatWaitsForItsTimeCountsHoweverLongThatIs() throws Exception {
    copy("first", "hello", "sendAt", drainer.clock.instant().plus(Duration.ofDays(30)).toString());
    for (int i = 0; i < 8; i++) {
      copy(
          "later" + i,
          "hello",
          "sendAt",
          drainer.clock.instant().plusSeconds(3600L * i).toString());
    }
    assertThat(drainer.run().counts().duplicate()).isEqualTo(8);
    assertThat(queue.waiting()).containsExactly("first.json");
    drainer.clock.advance("31d");
    drainer.run();
    assertThat(queue.recorded("sent")).containsExactly("first");
  }

  @Test
  void aFileThatIsRewrittenOrRenamedWhileItWaitsIsNoDuplicateOfItself() throws Exception {
    String later = drainer.clock.instant().plusSeconds(3600).toString();
    copy("a", "draft", "sendAt", later);
    drainer.run();
    Path file = copy("a", "final", "sendAt", later);
    drainer.run();
    Files.move(file, file.resolveSibling("b.json"));
    drainer.clock.advance("2h");
    drainer.run();
    assertThat(gateway.texts()).containsExactly("final");
  }

  @Test
  void aMessageInDoubtIsSentAgainButItsCopyIsNot() throws Exception {
    gateway.answer(request -> gateway.requests().size() == 1 ? Response.CUT : Response.OK);
    copy("first", "hello");
    copy("second", "hello");
    drainer.run();
    assertThat(queue.recorded("sent")).containsExactly("first");
    assertThat(queue.recorded("duplicate")).containsExactly("second");
  }

  @Test
  void aHeldCopyCountsForLongerThanDedupFor() throws Exception {
    gateway.answer(request -> Response.CUT);
    copy("first", "hello");
    drainer.set("in-doubt", "hold").set("dedup-for", "1h").run();
    gateway.answer(request -> Response.OK);
    drainer.clock.advance("2h");
    copy("second", "hello");
    copy("first", "hello");
    assertThat(drainer.run().counts().duplicate()).isEqualTo(2);
    act(MessageState.HELD, "first", Action.RETRY);
    assertThat(drainer.run().counts().sent()).isEqualTo(1);
  }

  @Test
  void aFailureFreesTheKeyAndARetryChecksItAgain() throws Exception {
    gateway.answer(request -> Response.of(400, "no"));
    copy("first", "hello");
    drainer.run();
    gateway.answer(request -> Response.OK);
    copy("second", "hello");
    drainer.run();
    act(MessageState.FAILED, "first", Action.RETRY);
    drainer.run();
    assertThat(queue.recorded("sent")).containsExactly("second");
    assertThat(queue.recorded("duplicate")).containsExactly("first");
  }

  @Test
  void aCorrectionIsHeldUntilAPersonReleasesItAndThenGoes() throws Exception {
    copy("first", "at nine");
    copy("second", "at ten");
    copy("third", "at noon");
    assertThat(drainer.run().counts().held()).isEqualTo(2);
    assertThat(queue.reasonOf("held/second.json")).isEqualTo(SpentKeys.CORRECTION);
    act(MessageState.HELD, "", Action.RETRY);
    drainer.run();
    copy("again", "at noon");
    assertThat(drainer.run().counts().duplicate()).isEqualTo(1);
    assertThat(gateway.texts()).containsExactly("at nine", "at ten", "at noon");
  }

  @Test
  void aReleasedCorrectionTakesThePlaceOfATextThatStillWaits() throws Exception {
    String later = drainer.clock.instant().plusSeconds(3600).toString();
    copy("first", "at nine", "sendAt", later);
    copy("second", "at ten", "sendAt", later);
    drainer.run();
    act(MessageState.HELD, "second", Action.RETRY);
    drainer.clock.advance("2h");
    drainer.run();
    assertThat(gateway.texts()).containsExactly("at ten");
    assertThat(queue.held()).containsExactly("first.json");
  }

  @Test
  void whatAPersonHeldBeforeAnyRunKeepsItsKey() throws Exception {
    copy("first", "hello");
    act(MessageState.WAITING, "first", Action.HOLD);
    copy("first", "hello");
    assertThat(drainer.run().counts()).isEqualTo(new Counts(0, 0, 0, 0, 0, 0, 0, 1, 0));
  }

  @Test
  void droppingTheSecondCopyLeavesTheFirstToGo() throws Exception {
    copy("first", "hello");
    copy("second", "hello");
    act(MessageState.WAITING, "second", Action.DROP);
    drainer.run();
    assertThat(queue.recorded("sent")).containsExactly("first");
  }

  @Test
  void aTextThatWasCutIsStillTheSameText() throws Exception {
    copy("first", "long ".repeat(100));
    drainer.set("cut", "true").set("max-segments", "1").run();
    copy("second", "long ".repeat(100));
    assertThat(drainer.set("max-segments", "2").run().counts().duplicate()).isEqualTo(1);
  }

  @Test
  void aFileThatComesBackUnderItsIdIsNotSentAgainNorThatIdADuplicate() throws Exception {
    String name = "textspool-" + UUID.randomUUID();
    for (int i = 0; i < 2; i++) {
      copy(name, "hello");
      drainer.run();
    }
    assertThat(gateway.texts()).hasSize(1);
    assertThat(queue.history("duplicate").get(0).getString("id"))
        .isNotEqualTo(queue.history("sent").get(0).getString("id"));
  }

  private Path copy(String name, String text, String... members) throws IOException {
    String[] all =
        Stream.concat(Stream.of("dedupKey", "booking-7"), Stream.of(members))
            .toArray(String[]::new);
    return queue.put(name + ".json", TestQueue.json(ANN, text, all));
  }

  private void act(MessageState state, String start, Action action) throws IOException {
    List<StoredMessage> chosen =
        new ArrayList<>(drainer.finder().items(Set.of(state), Filter.ANY, 1000).shown());
    chosen.removeIf(message -> !message.file().startsWith(start));
    assertThat(chosen).isNotEmpty();
    drainer.actions().actions().apply(action, chosen, null, "ann");
  }
}
