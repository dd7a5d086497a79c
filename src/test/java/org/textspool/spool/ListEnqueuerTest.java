package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

class ListEnqueuerTest extends Scene {
  private static final List<byte[]> THREE =
      Collections.nCopies(3, TestQueue.json(TestQueue.ANN, "a").getBytes(UTF_8));

  @Test
  void aCommandThatCouldNotReportIsKnownWhenItIsRunAgainButOnlyOnce() throws IOException {
    List<String> first = dieBeforeReporting();
    later(1).recover();
    assertThat(enqueue(1, "other")).doesNotContainAnyElementsOf(first);
    assertThat(enqueue(1, "page")).isEqualTo(first);
    assertThat(queue.waiting()).hasSize(6);
    assertThat(enqueue(1, "page")).doesNotContainAnyElementsOf(first);
    assertThat(queue.waiting()).hasSize(9);
    assertThat(queue.root().resolve(".enqueuing")).doesNotExist();
  }

  @Test
  void theNextDaysCommandIsANewOne() throws IOException {
    List<String> first = dieBeforeReporting();
    assertThat(enqueue(23, "page")).doesNotContainAnyElementsOf(first);
    later(23).recover();
    assertThat(queue.waiting()).hasSize(6);
    assertThat(queue.root().resolve(".enqueuing")).doesNotExist();
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({".draft, again", ".ready, again", ".draft, other", ".ready, other"})
  void aKilledEnqueueHasQueuedAllOrNoneAndLeavesNoText(String stage, String next) throws Exception {
    // A thousand of the numbers that are reserved for fiction.
    cli.set(
        "TEXTSPOOL_RECIPIENTS_ALL",
        IntStream.range(0, 1000)
            .mapToObj(i -> "+447700900%03d".formatted(i))
            .collect(Collectors.joining(",")));
    List<Object> command = List.of("enqueue", "--queue", queue, "--to", "all", "--text", "Pump 3");
    Path staging = queue.root().resolve(".enqueuing");
    Cli.Child killed = cli.killWhen(() -> Disk.list(staging).toString().contains(stage), command);
    boolean committed = !Disk.list(staging).toString().contains(".draft");
    assertThat(killed.finish().out()).isEmpty();

    if (next.equals("again")) {
      assertThat(cli.run(command).expect(0).out().lines()).hasSize(1000);
      assertThat(queue.waiting()).hasSize(1000);
      assertThat(staging).doesNotExist();
    } else {
      cli.run(on("enqueue"), "--to", TestQueue.ANN, "--text", "x").expect(0);
      assertThat(queue.waiting()).hasSize(committed ? 1001 : 1);
      assertThat(Disk.list(staging)).noneMatch(Files::isDirectory);
    }
    assertThat(queue.root().resolve(".textspool")).doesNotExist();
  }

  @Test
  void aRunRemovesOldDraftsAndFollowsNoLink() throws Exception {
    Path old = queue.put(".textspool-1.tmp", "text");
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minusSeconds(3600)));
    Path young = queue.put(".textspool-2.tmp", "text");
    Path staging = queue.root().resolve(".enqueuing");
    Files.writeString(
        Files.createDirectories(staging.resolve("a.draft")).resolve("m.json"), "text");
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Path foreign =
        Files.writeString(elsewhere.resolve("kept.json"), TestQueue.json(TestQueue.ANN, "x"));
    Files.createSymbolicLink(staging.resolve("b.draft"), elsewhere);
    Files.createSymbolicLink(staging.resolve("c.ready"), elsewhere);
    drainer.run();
    assertThat(List.of(old, staging.resolve("a.draft"))).noneMatch(Files::exists);
    assertThat(List.of(young, foreign)).allMatch(Files::exists);
  }

  private List<String> dieBeforeReporting() {
    List<String> queued = new ArrayList<>();
    assertThatThrownBy(
            () ->
                later(0)
                    .enqueue(
                        "page",
                        THREE,
                        (ids, earlier) -> {
                          queued.addAll(ids);
                          throw new IllegalStateException("killed");
                        }))
        .hasMessage("killed");
    return queued;
  }

  private List<String> enqueue(int hours, String identity) throws IOException {
    List<String> queued = new ArrayList<>();
    later(hours).enqueue(identity, THREE, (ids, earlier) -> queued.addAll(ids));
    return queued;
  }

  private ListEnqueuer later(int hours) throws IOException {
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofHours(hours));
    return new ListEnqueuer(new Enqueuer(queue.root(), clock), clock);
  }
}
