package org.textspool.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.job.Counts;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Postgres;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

@Tag("slow")
class GroupLimitsTest extends Scene {
  @AutoClose private static Postgres postgres;

  @BeforeAll
  static void startTheDatabase() throws Exception {
    postgres = new Postgres();
  }

  @Test
  void keysAndLimitsMoveIntoAGroupAndOutAgain() throws Exception {
    drainer.set("recipient-rate", "2/h");
    keyed("a");
    drainer.run();
    keyed("a");
    keyed("b");
    assertThat(drainer.set("database", postgres.url()).run().counts().duplicate()).isEqualTo(1);
    drainer.wiring().leaveGroup();
    keyed("a");
    keyed("b");
    keyed("c");
    assertThat(drainer.unset("database").run().counts())
        .isEqualTo(new Counts(0, 0, 0, 0, 0, 0, 1, 2, 1));
    assertThat(gateway.texts()).containsExactly("a", "b");
  }

  @Test
  void twoNodesShareKeysWindowsAndRates() throws Exception {
    for (int i = 0; i < 60; i++) {
      queue.put(
          "k" + i + ".json", TestQueue.json("+120255501" + (10 + i / 3), "keyed", "dedupKey", "k"));
      queue.put("r" + i + ".json", TestQueue.json(BOB, "repeated"));
      queue.add("s" + i, ANN);
    }
    CountDownLatch bothNodes = new CountDownLatch(2);
    gateway.answer(
        request -> {
          bothNodes.countDown();
          bothNodes.await();
          return Response.OK;
        });
    Object[] options = {
      "--database",
      postgres.url(),
      "--workers",
      1,
      "--repeat-window",
      "1d",
      "--recipient-rate",
      "5/d"
    };
    for (Cli.Child node : List.of(start(options), start(options))) {
      node.finish().expect(0);
    }
    assertThat(gateway.texts()).filteredOn("keyed"::equals).hasSize(20);
    assertThat(gateway.texts()).containsOnlyOnce("repeated").hasSize(26);
  }

  private void keyed(String name) throws IOException {
    queue.add(name, ANN, "dedupKey", name);
  }
}
