package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/**
 * Runs a queue on a loop-mounted ext4 image, and goes on from a copy of the image. The copy has
 * only what the file system had written to its device, as a disk has after a power cut. {@code
 * scripts/power-cut-test} raises the number of cuts.
 */
@Tag("slow")
class PowerCutTest extends Scene {
  private static final int CUTS = Integer.getInteger("cuts", 2);
  private static final int WORKERS = 8;

  private Path image;
  private boolean mounted;

  @BeforeEach
  void makeDisk() throws Exception {
    assumeTrue(Programs.isRoot() && Files.exists(Path.of("/dev/loop-control")), "needs to mount");
    // In memory, so that the syncs and the copies spare the real disk.
    image = Files.createTempFile(Path.of("/dev/shm"), "textspool", ".img");
    Programs.run("truncate", "-s", "128M", image);
    Programs.run("mkfs.ext4", "-q", "-N", 1000 + CUTS * 300, image);
    assumeTrue(mount(), "needs to mount");
  }

  @AfterEach
  void removeDisk() throws Exception {
    if (mounted) {
      Programs.run("umount", "-l", queue);
    }
    if (image != null) {
      Files.delete(image);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"resend", "hold"})
  void nothingIsLostAndEveryDuplicateIsAnnounced(String policy) throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    List<String> texts = queue.fill(CUTS * 200 + 200);
    Programs.run("sync", "-f", queue);
    // Some are put back and some fail, so that every kind of move is cut.
    Set<String> tried = ConcurrentHashMap.newKeySet();
    gateway.answer(
        request ->
            switch (tried.add(request.text()) ? Math.floorMod(request.text().hashCode(), 40) : 2) {
              case 0 -> Response.of(400, "no such number " + request.text());
              case 1 -> Response.of(503, "later");
              default -> Response.okAfter(Math.floorMod(request.text().hashCode(), 20));
            });
    gateway.holdAfter(texts.size() - 20);
    for (int cut = 0; cut < CUTS; cut++) {
      int doubts = queue.history("in-doubt").size();
      int target = gateway.acceptedCount() + 1 + random.nextInt(180);
      Cli.Child child = start("--workers", WORKERS, "--in-doubt", policy);
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () ->
                  gateway.acceptedCount() >= target
                      || gateway.isHolding()
                      || !child.process().isAlive());
      assertThat(child.process().isAlive()).as(Files.readString(child.err())).isTrue();
      child.kill();
      cutThePower();
      assertThat(queue.history("in-doubt").size() - doubts).isLessThanOrEqualTo(WORKERS);
    }
    gateway.release();
    assertThat(run("--workers", WORKERS, "--in-doubt", policy).exit()).isIn(0, 3);
    check(policy, texts);
  }

  private void check(String policy, List<String> texts) throws Exception {
    List<String> inDoubt = queue.recorded("in-doubt");
    List<String> shelved =
        Stream.concat(queue.held().stream(), queue.failed().stream())
            .map(name -> name.replace(".json", ""))
            .toList();
    Set<String> lost = new HashSet<>(texts);
    gateway.texts().forEach(lost::remove);
    shelved.forEach(lost::remove);
    System.out.printf(
        "%s: %d cuts, %d messages, %d lost, %d in doubt, %d duplicates, %d held%n",
        policy,
        CUTS,
        texts.size(),
        lost.size(),
        inDoubt.size(),
        gateway.duplicates().size(),
        queue.held().size());
    assertThat(lost).isEmpty();
    List<String> unexplained = new ArrayList<>(gateway.duplicates());
    if (policy.equals("resend")) {
      inDoubt.forEach(unexplained::remove);
    }
    assertThat(unexplained).isEmpty();
    assertThat(Stream.concat(queue.recorded("sent").stream(), shelved.stream()))
        .containsExactlyInAnyOrderElementsOf(texts);
    for (String name : queue.failed()) {
      assertThat(queue.reasonOf("failed/" + name)).contains("no such number");
    }
  }

  /** The process is dead by now, and a kill writes nothing out. */
  private void cutThePower() throws Exception {
    Path copy = Path.of(image + ".copy");
    Programs.run("cp", "--sparse=always", image, copy);
    Programs.run("umount", queue);
    Files.move(copy, image, StandardCopyOption.REPLACE_EXISTING);
    assertThat(mount()).isTrue();
  }

  /** With no timed commit, so that the image does not change by itself while it is being copied. */
  private boolean mount() throws IOException, InterruptedException {
    mounted =
        new ProcessBuilder("mount", "-o", "loop,commit=600", image.toString(), queue.toString())
                .start()
                .waitFor()
            == 0;
    return mounted;
  }
}
