package org.textspool.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

@Tag("slow")
class FullDiskStatusTest extends Scene {
  @Test
  void statusNamesAFullDiskAndAWatcherGoesOnOnceItIsFreed() throws Exception {
    Process mount =
        new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", queue.toString())
            .start();
    assumeTrue(mount.waitFor() == 0, "needs the right to mount");
    try {
      gateway.holdAfter(20);
      Cli.Child watcher = start("--watch", "--rate", "10/s");
      List<String> texts = queue.fill(60);
      awaitAccepted(5);
      Path ballast = queue.root().resolve(".ballast");
      assertThatThrownBy(() -> Files.write(ballast, new byte[16 << 20]))
          .hasMessageContaining("No space");

      gateway.release();
      await().until(() -> Files.readString(watcher.err()).contains("No space left"));
      assertThat(cli.run(on("status")).expect(0).json().getString("diagnosis"))
          .startsWith("the disk is full");
      assertThat(cli.run(on("status"), "--check").expect(2).out()).contains("the disk is full");

      int before = gateway.acceptedCount();
      Files.delete(ballast);
      await().atMost(Duration.ofSeconds(20)).until(() -> gateway.acceptedCount() > before + 2);
      awaitAccepted(60);
      assertThat(cli.run(on("status"), "--check").expect(0).out()).doesNotContain("full");
      assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    } finally {
      Programs.run("umount", "-l", queue);
    }
  }
}
