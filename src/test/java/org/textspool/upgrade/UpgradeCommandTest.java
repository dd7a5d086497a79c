package org.textspool.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;

/** The upgrade in processes of its own. */
@Tag("slow")
class UpgradeCommandTest {
  private static final List<String> TABLES =
      List.of(
          "message",
          "event",
          "counter",
          "dedup_key",
          "allowance",
          "hook",
          "outbox",
          "receipt",
          "delivery",
          "reply",
          "reply_part",
          "opt_out",
          "account",
          "request_key",
          "gateway",
          "execution_counts");

  @TempDir Path folder;
  @AutoClose final Cli cli = new Cli();
  @AutoClose final FakeGateway gateway = new FakeGateway();

  @ParameterizedTest
  @ValueSource(strings = {"4f617cc", "93a96d6"})
  void theKilledExecutionIsRestarted(String commit) throws Exception {
    OldQueue old = OldQueue.unpack(commit + "-alone", folder);
    Path settings = Files.writeString(folder.resolve("settings"), "textspool.url=" + gateway.url());

    Cli.Result result =
        cli.run("restart", "--queue", old.queue(), "--config", settings, "--watch=false", "--json");

    assertThat(result.err()).contains("the queue has been upgraded");
    assertThat(result.json().getString("status")).isEqualTo("COMPLETED");
    assertThat(result.count("execution")).isEqualTo(3);
    assertThat(result.count("instance")).isEqualTo(2);
    assertThat(gateway.texts()).contains("backlog 4").noneMatch(text -> text.startsWith("hang"));
  }

  @Test
  void nothingChangesWhileAnEarlierReleaseHoldsTheQueue() throws Exception {
    OldQueue old = OldQueue.unpack("93a96d6-alone", folder);
    try (FileChannel lock = FileChannel.open(old.state("lock"), StandardOpenOption.WRITE)) {
      lock.lock();

      assertThat(cli.start("list", "--queue", old.queue()).finish().expect(1).err())
          .contains("on node uses it with an earlier release");
    }

    assertThat(old.state("format")).hasContent("1");
    assertThat(old.state("textspool.db")).doesNotExist();
  }

  @Test
  void aUserWhoMayOnlyReadIsToldWhoCanUpgrade() throws Exception {
    OldQueue old = OldQueue.unpack("93a96d6-alone", folder);
    Programs.run(
        Programs.isRoot() ? "chown" : "chmod", Programs.isRoot() ? "nobody" : "500", old.state(""));

    Cli.Result result = cli.run("list", "--queue", old.queue());

    Programs.run("chmod", "700", old.state(""));
    assertThat(result.expect(1).err())
        .contains("an earlier release wrote this queue, and only user");
    assertThat(old.state("format")).hasContent("1");
  }

  @Test
  void aKillAtAnyMomentChangesNothingOfTheResult() throws Exception {
    OldQueue undisturbed = larger();
    long began = start(undisturbed).getKey();
    until(undisturbed, "2");
    long nanos = System.nanoTime() - began;
    Set<String> phases = new HashSet<>();

    for (int i = 0; i < 20; i++) {
      OldQueue old = larger();
      Cli.Child child = start(old).getValue();
      if (i < 15) {
        LockSupport.parkNanos(nanos * i * i / 225);
      } else {
        until(old, "2(-clearing)?");
        LockSupport.parkNanos((i - 15) * 4_000_000L);
      }
      child.kill();
      phases.add(Files.readString(old.state("format")).strip());
      old.upgrade();

      assertThat(everythingIn(old)).isEqualTo(everythingIn(undisturbed));
    }
    assertThat(phases).contains("2-importing", "2-clearing");
  }

  /** Returns once the upgrade has begun. */
  private Map.Entry<Long, Cli.Child> start(OldQueue old) throws IOException {
    Cli.Child child = cli.start("user", "list", "--queue", old.queue());
    until(old, "2.*");
    return Map.entry(System.nanoTime(), child);
  }

  private static void until(OldQueue old, String format) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .until(() -> Files.readString(old.state("format")).strip().matches(format));
  }

  /** Large enough for several commits, and for its files to take a while to delete. */
  private OldQueue larger() throws Exception {
    OldQueue old = OldQueue.unpack("93a96d6-alone", folder);
    String line = Files.readAllLines(old.state(old.historyFile())).get(1);
    Files.write(old.state("history/2020-01-01.jsonl"), Collections.nCopies(1000, line));
    for (int i = 0; i < 2000; i++) {
      Files.setLastModifiedTime(
          Files.createFile(old.state("incoming/seen/" + i)), FileTime.fromMillis(i));
    }
    return old;
  }

  private static List<String> everythingIn(OldQueue old) throws IOException {
    List<String> all = new ArrayList<>();
    for (String table : TABLES) {
      // Rows are numbered in the order in which a folder lists its files, and each queue keys its
      // hashes with a secret of its own.
      List<String> columns =
          old.queue()
              .query(
                  "SELECT name FROM pragma_table_info(?) WHERE name NOT IN ('seq', 'hash',"
                      + " 'text_hash')",
                  row -> row.text("name"),
                  table);
      all.addAll(
          old.queue()
              .query(
                  "SELECT json_array(" + String.join(", ", columns) + ") AS x FROM " + table,
                  row -> table + row.text("x").replaceAll("[0-9a-f]{64}", "hash")));
    }
    try (Stream<Path> files = Files.walk(old.folder())) {
      files
          .map(file -> old.folder().relativize(file).toString())
          .filter(name -> !name.matches(".*-(wal|shm)"))
          .forEach(all::add);
    }
    return all.stream().sorted().toList();
  }
}
