package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.settings.Keys;
import org.textspool.testing.Cli;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class CopiedQueueTest extends Scene {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "tar -cf saved queue|rm -r queue; tar -xf saved",
        "cp -a queue saved|rm -r queue; mv saved queue",
        "cp -r queue saved|rm -r queue; cp -r saved queue"
      })
  void aCopyOfALiveQueueTextsNobodyTwice(String commands) throws Exception {
    List<String> texts = queue.fill(30);
    queue.add("later", TestQueue.BOB, "sendAt", Instant.now().plusSeconds(600).toString());
    gateway.holdAfter(10);
    drainer.set("workers", "4").start();
    drainer.advanceUntil("10ms", () -> gateway.requests().size() == 14);

    // The exit code only says that a file changed while it was read.
    shell(commands.split("\\|", 2)[0] + "; true");
    List<String> sentBefore = gateway.texts();
    gateway.release();
    drainer.finish();
    drainer.close();
    shell(commands.split("\\|", 2)[1]);

    reopen();
    drainer.run();
    assertThat(cli.run(on("status")).out()).contains("STOPs that came later are missing");
    cli.run(on("resume")).expect(0);
    drainer.run();

    assertThat(gateway.duplicates()).isEmpty();
    assertThat(queue.waiting()).containsExactly("later.json");
    Stream<String> held = queue.held().stream().map(name -> name.replace(".json", ""));
    assertThat(Stream.concat(held, sentBefore.stream())).containsAll(texts);
  }

  @Test
  void aCopyWhoseFilesAreOlderThanItsDatabaseIsNoticed() throws Exception {
    cli.run(on("enqueue"), "--to", TestQueue.ANN, "--text", "once").expect(0);
    shell("cp -a queue copy");
    drainer.run();
    drainer.close();
    shell("cp -a queue/.textspool copy; rm -r queue; mv copy queue");

    reopen();
    drainer.run();

    assertThat(gateway.texts()).containsExactly("once");
    assertThat(queue.held()).hasSize(1);
  }

  @Test
  void aQueueThatWasStoppedAndThenCopiedJustWorks() throws Exception {
    drainer.run();
    drainer.close();
    List<String> texts = queue.fill(3);
    shell("tar -cf saved queue; rm -r queue; tar -xf saved");

    reopen();
    drainer.run();

    assertThat(gateway.texts()).isEqualTo(texts);
  }

  @Test
  @Tag("slow")
  void aCrashIsNoCopyEvenIfTheFolderIsRenamedAndItsRightsAreSet() throws Exception {
    List<String> texts = queue.fill(5);
    gateway.answer(request -> FakeGateway.Response.okAfter(60_000));
    Cli.Child child = start("--workers", 1);
    await().until(() -> !gateway.requests().isEmpty());
    child.kill();
    shell("mv queue moved; chmod -R g+r moved");
    gateway.answer(request -> FakeGateway.Response.OK);

    drainer.set("queue", folder.resolve("moved").toString()).run();

    assertThat(gateway.texts()).containsAll(texts);
  }

  private void reopen() {
    Optional<String> database = drainer.wiring().settings().text(Keys.DATABASE);
    drainer = new Drainer(queue, gateway.url());
    database.ifPresent(url -> drainer.set("database", url));
  }

  private void shell(String commands) throws Exception {
    Programs.run("sh", "-c", "cd \"$0\" || exit; " + commands, folder);
  }
}
