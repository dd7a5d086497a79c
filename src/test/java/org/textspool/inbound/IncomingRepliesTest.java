package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Reply;
import org.textspool.store.Database;
import org.textspool.store.OwedFiles;
import org.textspool.store.ReplyTable;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

class IncomingRepliesTest extends ReplyScene {
  @Test
  void aRepeatedCallMakesNoSecondFileOrEventAlsoAfterTheFileIsDeleted() throws Exception {
    IncomingMessage hello = text(ANN, "Привет 😀\n\"../x\"");
    receive(hello, hello);
    List<Reply> files = collect();
    drainer.clock.advance("2d");
    upkeep();
    receive(hello);

    assertThat(files).extracting(Reply::text).containsExactly(hello.text());
    assertThat(collect()).isEmpty();
    assertThat(history()).isEqualTo(files);
    assertThat(events("received")).map(Reply::from).isEqualTo(files);
  }

  @Test
  void theSameTextUnderAnotherIdOrWithNoneIsAnotherReply() throws Exception {
    IncomingMessage nameless = IncomingMessage.of("", ANN, OURS, "ok", null);
    receive(text(ANN, "ok"), text(ANN, "ok"), nameless, nameless);
    assertThat(collect()).hasSize(4);
  }

  @Test
  void callsAtOnceStillMakeOneOfEach() throws Exception {
    List<IncomingMessage> calls = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      calls.addAll(Collections.nCopies(3, text(ANN, "a").asPart("r" + i, 1, 2)));
      calls.addAll(Collections.nCopies(3, text(ANN, "b").asPart("r" + i, 2, 2)));
    }
    Collections.shuffle(calls, new Random(1));
    ExecutorService threads = Executors.newFixedThreadPool(6);
    List<Callable<Object>> tasks = new ArrayList<>();
    calls.forEach(
        call ->
            tasks.add(
                () -> {
                  receive(call);
                  return call;
                }));
    for (Future<Object> done : threads.invokeAll(tasks)) {
      done.get();
    }
    threads.shutdown();

    assertThat(collect()).extracting(Reply::text).isEqualTo(Collections.nCopies(6, "ab"));
    assertThat(events("received")).hasSize(6);
  }

  @Test
  void partsAreJoinedInAnyOrderAlsoInTheMiddleOfAnEmoji() throws Exception {
    IncomingMessage last = text(ANN, "\uDE00 end").asPart("7", 3, 3);
    receive(last, text(BOB, "other").asPart("7", 2, 3), text(ANN, "one ").asPart("7", 1, 3), last);
    assertThat(collect()).isEmpty();
    receive(text(ANN, "two \uD83D").asPart("7", 2, 3), last);

    assertThat(collect()).extracting(Reply::text).containsExactly("one two 😀 end");
    drainer.clock.advance("1h");
    upkeep();
    assertThat(collect()).extracting(Reply::text).containsExactly("[...]other[...]");
  }

  @Test
  void partsThatNeverBecomeWholeAreHandedOverMarkedAndSoIsALateOne() throws Exception {
    receive(text(ANN, "one").asPart("7", 1, 2));
    drainer.clock.advance("9m");
    upkeep();
    assertThat(collect()).isEmpty();
    drainer.clock.advance("1m");
    upkeep();
    receive(text(ANN, "two").asPart("7", 2, 2));
    drainer.clock.advance("10m");
    upkeep();

    assertThat(collect())
        .allMatch(reply -> Boolean.TRUE.equals(reply.incomplete()))
        .extracting(Reply::text)
        .containsExactlyInAnyOrder("one[...]", "[...]two");
  }

  @Test
  void aReferenceThatIsUsedAgainBeginsAnotherMessage() throws Exception {
    receive(
        text(ANN, "old").asPart("7", 1, 2),
        text(ANN, "new ").asPart("7", 1, 2),
        text(ANN, "text").asPart("7", 2, 2));
    assertThat(collect()).extracting(Reply::text).containsExactlyInAnyOrder("old[...]", "new text");
  }

  /** It dies before and after each transaction, between which the files are written. */
  @Test
  void aCallThatIsCutOffAtAnyStepIsFinishedOnce() throws Exception {
    int rounds = 0;
    for (boolean cut = true; cut; rounds++) {
      String from = "+1202555%04d".formatted(110 + rounds);
      IncomingMessage last = text(from, "OP").asPart("1", 2, 2);
      receive(text(from, "ST").asPart("1", 1, 2));
      cut = isCutOff(last, rounds);
      List<Reply> files = collect();
      if (rounds % 2 == 0) {
        upkeep();
      }
      files.addAll(collect());
      receive(last);
      files.addAll(collect());
      drainer.clock.advance("1h");
      upkeep();
      files.addAll(collect());

      assertThat(files).extracting(Reply::text).containsExactly("STOP");
      assertThat(List.of(history(), events("received"), events("opted-out"), optedOut()))
          .extracting(List::size)
          .containsOnly(rounds + 1);
      assertThat(Disk.list(queue.root().resolve(".textspool/reply-drafts"))).isEmpty();
    }
    assertThat(rounds).isGreaterThan(8);
  }

  @Test
  void whileTheFolderIsUnusableAStopHoldsAndItsFileComesLater() throws Exception {
    Path obstacle = Files.createFile(queue.root().resolve("incoming"));
    receive(text(ANN, "STOP"));
    assertThat(warnings).singleElement().asString().contains("its file will follow", "incoming");
    assertThatThrownBy(this::upkeep).isInstanceOf(IOException.class);
    assertThat(optedOut()).containsExactly(ANN);
    Files.delete(obstacle);
    upkeep();
    assertThat(collect()).isEqualTo(history()).hasSize(1);
  }

  @Test
  void aFileThatTwoHandOverAtOnceAppearsOnce() throws Exception {
    Instant now = drainer.clock.instant();
    database()
        .change(
            Database.Durability.LAZY,
            tx -> {
              for (int i = 0; i < 120; i++) {
                new OwedFiles(tx)
                    .add(
                        "r" + i,
                        JsonText.pretty(
                            new Reply(
                                    "r" + i, ANN, OURS, "a\0" + i, now, "main", null, null, null,
                                    null, null)
                                ::writeTo));
              }
            });
    List<Reply> files = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(3);
    Callable<Object> task =
        () -> {
          upkeep();
          return true;
        };
    List<Future<Object>> running = Stream.generate(() -> threads.submit(task)).limit(3).toList();
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              boolean done = running.stream().allMatch(Future::isDone);
              files.addAll(collect());
              return done;
            });
    threads.shutdown();
    for (Future<Object> done : running) {
      done.get();
    }

    assertThat(files)
        .extracting(Reply::text)
        .hasSize(120)
        .doesNotHaveDuplicates()
        .contains("a\0" + 7);
    assertThat(database().<List<String>>read(tx -> new OwedFiles(tx).oldest(1))).isEmpty();
  }

  @Test
  void aRepeatIsKnownByItsTimeTooAndForAWeek() throws Exception {
    IncomingMessage timed = IncomingMessage.of("", ANN, OURS, "ok", drainer.clock.instant());
    drainer.set("history", "off");
    receive(timed, timed);
    drainer.clock.advance("7d");
    upkeep();
    assertThat(collect()).hasSize(1);
    receive(timed);
    assertThat(collect()).isEmpty();

    drainer.clock.advance("1s");
    upkeep();
    receive(timed);
    assertThat(collect()).hasSize(1);
  }

  @Test
  void aFollowerMissesNoReplyAfterTheHistoryHasBeenEmpty() throws Exception {
    receive(text(ANN, "old"), text(ANN, "older"));
    long last = database().read(tx -> new ReplyTable(tx).lastSeq());
    drainer.clock.advance("1d");
    database()
        .change(Database.Durability.LAZY, tx -> new ReplyTable(tx).prune(drainer.clock.instant()));
    assertThat(history()).isEmpty();
    receive(text(BOB, "new"));

    List<ReplyTable.Kept> news =
        database().read(tx -> new ReplyTable(tx).after(last, Instant.MIN, Instant.MAX, 9));
    assertThat(news)
        .map(kept -> JsonText.parse(JsonText.line(kept::writeTo)).orElseThrow())
        .containsExactly(events("received").get(2));
  }

  @Test
  void theQueuesGroupCanReadAndDeleteTheFiles() throws Exception {
    Files.setPosixFilePermissions(queue.root(), PosixFilePermissions.fromString("rwx-wx---"));
    receive(text(ANN, "a"));
    Path incoming = queue.root().resolve("incoming");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(incoming)))
        .isEqualTo("rwxrwx---");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(Disk.list(incoming).get(0))))
        .isEqualTo("rw-rw----");
  }
}
