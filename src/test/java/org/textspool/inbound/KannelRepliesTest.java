package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.message.Reply;
import org.textspool.store.ReplyParts;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.TwoWayKannel;
import org.textspool.util.Disk;

/** The real Kannel calls a real {@code serve}. */
@Tag("slow")
class KannelRepliesTest extends ReplyScene {
  @Test
  void repliesArriveIntactAcrossAKillAndStopBlocksAQueuedMessage() throws Exception {
    String listen = "127.0.0.1:" + Programs.freePort();
    try (TwoWayKannel kannel = new TwoWayKannel(folder, "http://" + listen).raw().start()) {
      kannel
          .settings()
          .forEach(
              (name, value) ->
                  cli.set("TEXTSPOOL_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), value));
      queue.add("blocked", ANN);
      cli.run("hold", "--queue", queue, "blocked.json").expect(0);
      Cli.Child first = cli.start(on("serve"), "--listen", listen);
      kannel.reply(BOB, "Grüße, €5 + 100% & [more]");
      kannel.replyInUcs2(BOB, "Привет  Њ 😀");
      kannel.replyPart(BOB, 42, 2, 2, "second half");
      kannel.replyInUcs2(ANN, "Stop");
      await().until(() -> history().size() == 3 && hasWaitingPart());
      first.kill();

      kannel.replyPart(BOB, 42, 1, 2, "first half, ");
      cli.run("retry", "--queue", queue, "blocked.json").expect(0);
      queue.add("allowed", BOB);
      cli.start(on("serve"), "--listen", listen);
      await().until(() -> Disk.list(queue.root().resolve("incoming")).size() == 4);
      await().until(() -> queue.failed().contains("blocked.json"));

      assertThat(collect())
          .extracting(Reply::text)
          .containsExactlyInAnyOrder(
              "Grüße, €5 + 100% & [more]", "Привет  Њ 😀", "first half, second half", "Stop");
      assertThat(queue.history("failed").get(0).getString("reason")).contains("opt-out");
      assertThat(kannel.awaitReceived(1))
          .extracting(TwoWayKannel.Sms::text)
          .containsExactly("allowed");
    }
  }

  private boolean hasWaitingPart() throws IOException {
    return database().read(tx -> !new ReplyParts(tx).overdue(Instant.MAX).isEmpty());
  }
}
