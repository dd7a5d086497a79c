package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.FileName;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

@Tag("slow")
class DiskFaultTest extends Scene {
  @Test
  void aFileThatCannotBeDeletedIsReportedAndNeverSentAgain() throws Exception {
    queue.add("a", ANN);
    dropPrivileges();
    Path claimed = queue.root().resolve(".textspool/claimed");
    gateway.answer(
        request -> {
          Programs.run("chmod", "a-w", Disk.list(claimed).get(0));
          return Response.OK;
        });
    assertThat(run().expect(1).json().getString("problem"))
        .contains("a.json was sent but cannot be deleted");
    assertThat(run().expect(0).json().getJsonArray("notices").toString())
        .contains("cannot be deleted");
    Programs.run("chmod", "-R", "u+w", claimed);
    run().expect(0);
    assertThat(gateway.requests()).hasSize(1);
    assertThat(claimed).isEmptyDirectory();
  }

  @Test
  void aReadOnlyQueueSendsNothing() throws Exception {
    dropPrivileges();
    run().expect(0);
    queue.add("a", ANN);
    Programs.run("chmod", "a-w", queue);
    assertThat(run().expect(1).err()).contains(queue + ": Permission denied");
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  void anUnreadableFileStaysWaitingAndTheSummarySaysWhy() throws Exception {
    Programs.run("chmod", "000", queue.add("secret", ANN));
    queue.add("open", ANN);
    dropPrivileges();
    assertThat(cli.run("run", "--queue", queue, "--url", gateway.url()).expect(3).out())
        .contains("1 left waiting", "cannot read it", "secret.json");
    assertThat(queue.waiting()).containsExactly("secret.json");
    assertThat(gateway.texts()).containsExactly("open");
  }

  @Test
  void aWatcherSaysOnceThatItCannotReadAFileAndSendsItOnceItCan() throws Exception {
    Path secret = queue.add("secret", ANN);
    Programs.run("chmod", "000", secret);
    dropPrivileges();
    Cli.Child watcher = start("--watch");
    await().until(() -> Files.readString(watcher.err()).contains("secret.json is left waiting"));
    queue.add("open", ANN);
    awaitAccepted(1);
    Programs.run("chmod", "644", secret);
    awaitAccepted(2);
    assertThat(Files.readString(watcher.err()))
        .containsOnlyOnce("give that user or its group read access");
  }

  @Test
  void aDamagedJobRepositoryIsNamedWithItsCure() throws Exception {
    run().expect(0);
    Path repository =
        Files.writeString(queue.root().resolve(".textspool/executions.db"), "junk".repeat(500));
    queue.add("a", ANN);
    assertThat(run().expect(1).err()).contains(repository + " holds no messages");
    Files.delete(repository);
    assertThat(run().expect(0).count("sent")).isEqualTo(1);
  }

  @Test
  void rootDoesNotLeaveItsFilesInAnotherUsersQueue() throws Exception {
    assumeTrue(Programs.isRoot(), "needs root");
    run().expect(0);
    Programs.run("chown", "-R", "nobody", queue);
    assertThat(run().expect(1).err()).contains("belongs to user nobody");
  }

  @Test
  void aDiskThatFillsStopsTheRunAndLosesNothing() throws Exception {
    mountSmallDisk();
    try {
      List<String> texts = queue.fill(300);
      Path ballast = queue.root().resolve(".ballast");
      Path link = Files.createDirectory(queue.root().resolve(".links"));
      for (String name : queue.waiting()) {
        // Deleting a message then frees no space.
        Files.createLink(link.resolve(name), queue.root().resolve(name));
      }
      fillDiskInMidRun(ballast);
      assertThat(run("--give-up-after", "1s").expect(1).json().getString("problem"))
          .containsIgnoringCase("space");
      int before = gateway.requests().size();
      assertThat(before).isLessThan(300);
      // A run that ends removes its working files, which can leave enough room for the next.
      fillDisk(ballast);
      var refused = run().expect(1);
      assertThat(refused.err()).contains("No space left");
      assertThat(refused.out()).contains("No space left");
      assertThat(gateway.requests()).hasSize(before);
      Files.delete(ballast);
      run().expect(0);
      assertThat(gateway.texts()).containsAll(texts);
      assertThat(queue.recorded("in-doubt")).containsAll(gateway.duplicates());
    } finally {
      Programs.run("umount", "-l", queue);
    }
  }

  @Test
  void junkAndOddNamesHoldUpNothingInASmallHeap() throws Exception {
    queue.put("empty.json", "");
    queue.put(FileName.typed("junk"), new byte[] {0, -1, -2, 7});
    queue.put("deep.json", "{\"x\":" + "[".repeat(30_000));
    try (RandomAccessFile huge =
        new RandomAccessFile(queue.root().resolve("huge.json").toFile(), "rw")) {
      huge.setLength(1L << 30);
    }
    Programs.run("mkfifo", queue + "/pipe.json");
    Files.createSymbolicLink(
        queue.root().resolve("link.json"),
        Files.writeString(folder.resolve("outside"), TestQueue.json(ANN, "outside")));
    List<String> names =
        List.of(
            "a#{b.json",
            "-rf .json",
            "line%0Abreak.json",
            "%FF%FE.json",
            "%FF%FD.json",
            "100%25.json",
            "x".repeat(250) + ".json");
    for (String name : names) {
      queue.put(new FileName(name), TestQueue.json(ANN, name.substring(0, 8)).getBytes(UTF_8));
    }
    queue.put("y".repeat(255), "no header");
    cli.set("JAVA_OPTS", "-Xms32m -Xmn8m -Xmx48m");
    JsonObject result = run("--settle", 0).expect(3).json();
    assertThat(Stream.of("sent", "failed").map(result::getInt)).containsExactly(names.size(), 5);
    assertThat(gateway.texts()).doesNotHaveDuplicates().doesNotContain("outside");
    assertThat(queue.reasonOf("failed/huge.json")).contains("over the limit of 64 KiB");
    assertThat(queue.root().resolve("pipe.json")).exists();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWatcherNamesAFullDiskAndGoesOnWhenItIsFreed(boolean inMidRun) throws Exception {
    mountSmallDisk();
    try {
      Path ballast = queue.root().resolve(".ballast");
      Path waiting = Files.createDirectory(queue.root().resolve(".waiting"));
      List<String> texts = new TestQueue(waiting).fill(200);
      if (inMidRun) {
        fillDiskInMidRun(ballast);
      }
      Cli.Child watcher = start("--watch");
      await().until(() -> cli.run(on("status")).out().contains("\"watch\""));
      if (!inMidRun) {
        fillDisk(ballast);
      }
      for (Path file : Disk.list(waiting)) {
        Files.createLink(queue.root().resolve(file.getFileName()), file);
      }
      await()
          .until(
              () ->
                  Files.readString(watcher.err()).matches("(?s).*(No space left|disk is full).*"));
      assertThat(gateway.acceptedCount()).isLessThan(200);
      Files.delete(ballast);
      await().until(() -> queue.recorded("sent").size() == 200);
      assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
      watcher.signal("TERM");
      watcher.finish().expect(0);
    } finally {
      Programs.run("umount", "-l", queue);
    }
  }

  private void mountSmallDisk() throws IOException, InterruptedException {
    assumeTrue(
        new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", queue.toString())
                .start()
                .waitFor()
            == 0,
        "needs the right to mount");
  }

  /** The other workers wait meanwhile, and a message that comes again fills nothing. */
  private void fillDiskInMidRun(Path ballast) {
    AtomicInteger answered = new AtomicInteger();
    gateway.answer(
        request -> {
          synchronized (answered) {
            if (answered.incrementAndGet() == 50) {
              fillDisk(ballast);
            }
          }
          return Response.OK;
        });
  }

  private static void fillDisk(Path ballast) {
    assertThatThrownBy(() -> Files.write(ballast, new byte[9 << 20], CREATE, APPEND))
        .isInstanceOf(IOException.class);
  }
}
