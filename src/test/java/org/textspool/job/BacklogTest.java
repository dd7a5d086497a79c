package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

/**
 * Order, priority and keys hold over backlogs that are many times what the scheduler has in memory.
 */
class BacklogTest extends Scene {
  @Test
  void oneWorkerSendsTheUrgentFirstAndAlwaysTheOlderTextOfAKey() throws Exception {
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      queue.add("old" + i, ANN, "dedupKey", "key" + i);
      expected.add("old" + i);
    }
    expected.addAll(queue.fill(1300));
    for (int i = 0; i < 50; i++) {
      queue.add("new" + i, ANN, "dedupKey", "key" + i);
    }
    for (int i = 0; i < 20; i++) {
      queue.add("urgent" + i, BOB, "priority", "high");
      expected.add(i, "urgent" + i);
    }
    assertThat(drainer.run().counts().held()).isEqualTo(50);
    assertThat(gateway.texts()).isEqualTo(expected);
  }

  @Test
  @Tag("slow")
  void anUrgentMessageAmongThirtyThousandGoesAsSoonAsTheFolderHasBeenRead() throws Exception {
    for (int i = 0; i < 30_000; i++) {
      queue.add("m" + i, ANN, "priority", i == 15_000 ? "high" : "normal");
    }
    gateway.answer(request -> Response.okAfter(50));
    drainer.start();
    await().until(() -> gateway.texts().contains("m15000"));
    assertThat(gateway.texts().indexOf("m15000")).isLessThan(1000);
  }

  @Test
  void underOrderedOneRecipientsLongLineHoldsUpNobodyElse() throws Exception {
    for (int i = 0; i < 1200; i++) {
      queue.add("ann" + i, ANN);
    }
    queue.add("bob", BOB);
    gateway.answer(request -> request.to().equals(ANN) ? Response.of(500, "no") : Response.OK);
    drainer.set("ordered", "true").set("workers", "4").run();
    assertThat(gateway.texts()).containsExactly("bob");
    assertThat(gateway.requests()).extracting(FakeGateway.Seen::text).containsOnly("ann0", "bob");
  }

  @ParameterizedTest
  @ValueSource(strings = {"touch", "drop again", "take away and bring back"})
  void aMessageInDoubtStaysTheSameWhateverIsDoneToItsFile(String deed) throws Exception {
    Path file = queue.add("a", ANN, "dedupKey", "booking-7");
    String content = Files.readString(file);
    gateway.answer(request -> Response.CUT);
    drainer.set("in-doubt", "hold").set("doubt-wait", "1m").run();
    gateway.answer(request -> Response.OK);
    if (deed.equals("touch")) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(5)));
    } else if (deed.startsWith("take away")) {
      Files.delete(file);
      drainer.run();
    }
    if (!deed.equals("touch")) {
      queue.put("a.json", content);
    }
    drainer.run();
    drainer.clock.advance("2m");
    drainer.run();
    assertThat(gateway.requests()).hasSize(1);
    assertThat(queue.held()).containsExactly("a.json");
    assertThat(queue.history("held").get(0).getString("id"))
        .isEqualTo(queue.history("in-doubt").get(0).getString("id"));
  }

  @Test
  void theSameTextUnderTheSameNameIsANewMessageOnceTheFirstHasGone() throws Exception {
    drainer.watch();
    for (int sent = 1; sent <= 5; sent++) {
      queue.add("alert", ANN);
      awaitAccepted(sent);
    }
    assertThat(gateway.requests())
        .extracting(seen -> seen.header("Idempotency-Key"))
        .doesNotHaveDuplicates();
  }
}
