package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.spool.RequestEnqueuer.Answer;
import org.textspool.spool.RequestEnqueuer.Item;
import org.textspool.spool.RequestEnqueuer.Key;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

class RequestEnqueuerTest {
  private static final Key KEY = new Key("k", Duration.ofHours(24));

  @TempDir Path folder;

  /** Passes every catch, as a kill does. */
  private static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  @Test
  void cutOffAtAnyStepARequestIsQueuedWholeOrNotAtAllEvenDaysLater() throws IOException {
    for (Key key : Arrays.asList(KEY, null)) {
      Set<Integer> outcomes = new HashSet<>();
      for (int step = 1; ; step++) {
        TestQueue queue = TestQueue.in(folder.resolve(step + "-" + (key == null)));
        if (finishes(queue, key, step, true)) {
          break;
        }
        int visible = queue.waiting().size();
        later(queue, 48).forgetExpiredKeys();
        later(queue, 48).recover();
        assertThat(queue.waiting().size()).isIn(visible == 0 ? List.of(0, 3) : List.of(3));
        assertThat(Disk.list(queue.root().resolve(".textspool/requests/staging"))).isEmpty();
        assertThat(Disk.list(queue.root().resolve(".textspool/requests/keys"))).isEmpty();
        outcomes.add(queue.waiting().size());
      }
      assertThat(outcomes).containsOnly(0, 3);
    }
  }

  @Test
  void afterAKillOrAFaultAtAnyStepARepeatQueuesEachMessageOnce() throws IOException {
    for (boolean kill : List.of(true, false)) {
      for (int step = 1; step <= 11; step++) {
        TestQueue queue = TestQueue.in(folder.resolve(step + "-" + kill));
        finishes(queue, KEY, step, kill);
        Answer answer = later(queue, 0).enqueue(items(), KEY, new Answer("r", "second"));
        later(queue, 2).recover();
        assertThat(queue.waiting()).hasSize(3);
        assertThat(later(queue, 23).answerTo("k")).contains(answer);
      }
    }
  }

  @Test
  void anExpiredKeyGoesToOneOfThoseWhoRaceForIt() throws Exception {
    TestQueue queue = TestQueue.in(folder);
    later(queue, 0).enqueue(items(), KEY, new Answer("r", "old"));
    Callable<Answer> repeat =
        () -> later(queue, 25).enqueue(items(), KEY, new Answer("r", UUID.randomUUID().toString()));
    ExecutorService threads = Executors.newFixedThreadPool(8);
    Set<String> answers = new HashSet<>();
    for (Future<Answer> answer : threads.invokeAll(Collections.nCopies(8, repeat))) {
      answers.add(answer.get().body());
    }
    threads.shutdown();
    assertThat(answers).hasSize(1).doesNotContain("old");
    assertThat(queue.waiting()).hasSize(6);
  }

  private static boolean finishes(TestQueue queue, Key key, int step, boolean kill) {
    AtomicInteger steps = new AtomicInteger();
    RequestEnqueuer.Checkpoint cut =
        () -> {
          if (steps.incrementAndGet() == step) {
            if (kill) {
              throw new Killed();
            }
            throw new IOException("No space left on device");
          }
        };
    try {
      new RequestEnqueuer(new QueueLayout(queue.root()), Clock.systemUTC(), cut)
          .enqueue(items(), key, new Answer("r", "first"));
      return true;
    } catch (Killed | IOException e) {
      return false;
    }
  }

  private static RequestEnqueuer later(TestQueue queue, int hours) {
    return new RequestEnqueuer(
        new QueueLayout(queue.root()), Clock.offset(Clock.systemUTC(), Duration.ofHours(hours)));
  }

  private static List<Item> items() {
    return Stream.generate(
            () -> new Item(UUID.randomUUID().toString(), TestQueue.json(ANN, "a").getBytes(UTF_8)))
        .limit(3)
        .toList();
  }
}
