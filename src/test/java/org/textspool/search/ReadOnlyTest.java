package org.textspool.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** Looks by those who must leave nothing behind. */
class ReadOnlyTest extends Scene {
  @Test
  void aQueueThatNothingHasTouchedIsAnsweredForAndStaysSo() throws Exception {
    queue.add("new", ANN);
    String before = queue.everythingStored();
    lookFinds(0);
    assertThat(cli.run(on("run"), "--dry-run", "--url", gateway.url()).count("messages")).isOne();
    assertThat(queue.root().resolve(".textspool")).doesNotExist();
    assertThat(queue.everythingStored()).isEqualTo(before);
  }

  @Test
  void rootLeavesNothingInAnotherUsersQueue() throws Exception {
    assumeTrue(Programs.isRoot());
    queue.add("went", ANN);
    drainer.run();
    drainer.close();
    queue.add("new", ANN);
    Programs.run("chown", "-R", "nobody", queue);
    String before = queue.everythingStored();
    lookFinds(1);
    assertThat(queue.everythingStored()).isEqualTo(before);
  }

  @Test
  void aLargeQueueThatCannotBeWrittenIsCountedAllTheSame() throws Exception {
    assumeTrue(Programs.isRoot());
    drainer.run();
    drainer.close();
    queue.fill(Refresher.SMALL + 1);
    Programs.run("chown", "-R", "nobody", queue);
    String before = queue.everythingStored();
    assertThat(cli.run(on("list")).expect(0).count("total")).isEqualTo(Refresher.SMALL + 1);
    assertThat(queue.everythingStored()).isEqualTo(before);
  }

  @Test
  @Tag("slow")
  void aUserWhoMayOnlyReadIsAnsweredBesideARunAfterItsKillAndAfterItsEnd() throws Exception {
    assumeTrue(Programs.isRoot());
    queue.add("went", ANN);
    Cli.Child watcher = start("--watch");
    await().until(() -> queue.recorded("sent").size() == 1);
    queue.add("new", ANN, "sendAt", "2999-01-01T00:00:00Z");
    Programs.run("chmod", "-R", "a+rX", queue);
    actAs("--reuid=nobody", "--regid=nogroup", "--clear-groups");
    lookFinds(1);
    watcher.kill();
    lookFinds(1);
    drainer.run();
    drainer.close();
    assertThat(queue.root().resolve(".textspool/textspool.db-wal")).doesNotExist();
    queue.add("new", ANN, "ref", "edited");
    lookFinds(1);
    assertThat(cli.run(on("list"), "--ref", "edited").count("total")).isOne();
  }

  private void lookFinds(int sent) throws Exception {
    JsonObject counts = cli.run(on("status")).expect(0).json().getJsonObject("counts");
    assertThat(counts.getInt("waiting") + counts.getInt("scheduled")).isOne();
    assertThat(cli.run(on("find"), ANN).expect(0).json().getJsonArray("messages"))
        .hasSize(1 + sent);
    assertThat(cli.run(on("show"), "new.json").expect(0).count("total")).isOne();
    assertThat(cli.run(on("report"), "--since", "1d").expect(0).count("sent")).isEqualTo(sent);
    assertThat(cli.run(on("events")).expect(0).out()).hasLineCount(sent);
  }
}
