package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class QueueCheckTest extends Scene {
  @Test
  void aNewQueueIsWellAndStaysUntouched() throws Exception {
    queue.add("a", TestQueue.ANN);
    assertThat(check(0)).contains("not picked up yet: 1 (a.json)", "All is well.");
    assertThat(queue.root().resolve(".textspool")).doesNotExist();
  }

  @Test
  void aFileThatWasTakenAwayIsOnlyNoted() throws Exception {
    queue.put("bad.json", "{}");
    drainer.run();
    assertThat(check(0)).isEqualTo("All is well.\n");
    Files.delete(queue.root().resolve("failed/bad.json"));
    assertThat(check(0)).contains("taken away: 1 (failed/bad.json)").isEqualTo(check(0));
  }

  @Test
  void aSentMessageThatHasComeBackIsAProblem() throws Exception {
    String name = "textspool-" + UUID.randomUUID();
    queue.add(name, TestQueue.ANN);
    drainer.run();
    queue.add(name, TestQueue.ANN);
    assertThat(check(1)).contains(name, "would be sent again");
  }

  @Test
  void claimsThatTheDatabaseDoesNotKnowAreAProblem() throws Exception {
    drainer.run();
    Path lost = Files.createDirectory(queue.root().resolve(".textspool/claimed/lost"));
    Files.writeString(lost.resolve(UUID.randomUUID() + ".a.json"), "{}");
    assertThat(check(1)).contains("lost its latest writes");
  }

  @Test
  void aDamagedOrMissingDatabaseIsNamed() throws Exception {
    queue.fill(50);
    drainer.run();
    long page =
        drainer
            .wiring()
            .openStore()
            .database()
            .read(
                tx -> tx.number("SELECT rootpage FROM sqlite_schema WHERE name = 'event_by_time'"));
    drainer.close();
    Path database = queue.root().resolve(".textspool/textspool.db");
    try (FileChannel file = FileChannel.open(database, StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.allocate(64), page * 4096 - 64);
    }
    assertThat(check(1)).contains("is damaged", "restore it");
    Files.delete(database);
    assertThat(cli.run(on("check")).expect(1).json().getBoolean("ok")).isFalse();
    assertThat(database).doesNotExist();
  }

  @Tag("slow")
  @Test
  void thereIsNoAlarmBesideASenderOrAfterItsKill() throws Exception {
    for (int i = 0; i < 1500; i++) {
      queue.add("textspool-" + UUID.randomUUID(), TestQueue.ANN);
    }
    gateway.answer(request -> FakeGateway.Response.okAfter(5));
    Cli.Child sender = start("--watch");
    awaitAccepted(1);
    while (gateway.acceptedCount() < 1000) {
      assertThat(check(0)).doesNotContain("taken away", "A process ended");
    }
    sender.kill();
    check(0);
  }

  @Tag("slow")
  @Test
  void aGroupsQueueIsWellAfterAKeyedImportWasTakenBackAndQueuedAnew() throws Exception {
    try (Postgres postgres = new Postgres()) {
      cli.set("TEXTSPOOL_DATABASE", postgres.url());
      run().expect(0);
      Path sheet =
          Files.writeString(folder.resolve("a.csv"), "to,text\n" + TestQueue.ANN + ",hi\n");
      List<Object> importing = List.of("--csv", sheet, "--dedup-key", "k");
      String id = cli.run(on("enqueue"), importing).expect(0).json().getString("import");
      assertThat(check(0)).contains("not picked up yet: 1");
      assertThat(cli.run(on("drop"), "--import", id).expect(0).count("done")).isEqualTo(1);
      cli.run(on("enqueue"), importing).expect(0);
      run().expect(0);
      assertThat(gateway.texts()).containsExactly("hi");
      assertThat(check(0)).isEqualTo("All is well.\n");
    }
  }

  private String check(int exit) throws Exception {
    return cli.run("check", "--queue", queue).expect(exit).out();
  }
}
