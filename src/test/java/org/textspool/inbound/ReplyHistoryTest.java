package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import org.junit.jupiter.api.Test;
import org.textspool.message.Reply;

class ReplyHistoryTest extends ReplyScene {
  @Test
  void withoutHistoryRepliesOnlyTheApplicationsFileHasTheText() throws Exception {
    drainer.set("history-replies", "false");
    receive(
        text(ANN, "stop, my secret"),
        text(BOB, "my ").asPart("1", 1, 2),
        text(BOB, "secret").asPart("1", 2, 2));
    assertThat(collect()).allMatch(reply -> reply.text().endsWith("my secret")).hasSize(2);
    assertThat(history()).extracting(Reply::text).containsExactly(null, null);
    drainer.wiring().stores().close();
    assertThat(queue.everythingStored()).doesNotContain("secret");
  }

  @Test
  void repliesAreKeptAsLongAsTheHistory() throws Exception {
    receive(text(ANN, "old"));
    drainer.clock.advance("60d");
    receive(text(ANN, "new"));
    drainer.clock.advance("32d");
    drainer.watch().advanceUntil("1s", () -> history().size() == 1);
    drainer.set("history", "off");
    receive(text(ANN, "unrecorded"));

    assertThat(history()).extracting(Reply::text).containsExactly("new");
    assertThat(collect()).hasSize(3);
  }
}
