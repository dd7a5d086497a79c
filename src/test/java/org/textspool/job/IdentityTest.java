package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.FileName;
import org.textspool.store.Database;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

/** An id stays with its message, and never goes out with another text. */
class IdentityTest extends Scene {
  @Test
  void failedFilesMovedBackByHandWithTheirReasonsAreSent() throws Exception {
    List<String> texts = new ArrayList<>(queue.fill(4));
    gateway.answer(request -> Response.of(400, "no"));
    drainer.run();
    moveBack("failed");
    for (String text : List.of("x", "y", "z")) {
      queue.add(text, ANN);
      texts.add(text);
    }
    gateway.answer(request -> Response.OK);
    assertThat(drainer.run().counts()).isEqualTo(new Counts(7, 0, 0, 0, 0, 0, 0, 0, 0));
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 400})
  void anEnqueuedFileThatIsEditedAfterEachAttemptGetsANewIdEachTime(int status) throws Exception {
    cli.run(on("enqueue"), "--to", ANN, "--text", "first").expect(0);
    gateway.answer(request -> Response.of(status, "no"));
    drainer.clock.advance("1m");
    for (String text : List.of("second", "third, and longer", "")) {
      drainer.run();
      moveBack("failed");
      drainer.clock.advance("2h");
      Path file =
          Disk.list(queue.root()).stream()
              .filter(path -> path.toString().endsWith(".json"))
              .findFirst()
              .orElseThrow();
      Files.writeString(file, TestQueue.json(ANN, text));
    }
    Map<String, Set<String>> textsById =
        gateway.requests().stream()
            .collect(
                Collectors.groupingBy(
                    request -> request.fields().get("id"),
                    Collectors.mapping(FakeGateway.Seen::text, Collectors.toSet())));
    assertThat(textsById.values()).hasSize(3).allMatch(texts -> texts.size() == 1);
  }

  @Test
  void aFileChangedWithoutATraceInItsSizeOrTimeGetsANewId() throws Exception {
    Path file = queue.add("a", ANN);
    FileTime written = Files.getLastModifiedTime(file);
    gateway.answer(request -> Response.of(request.text().equals("a") ? 500 : 200, ""));
    drainer.run();
    Files.setLastModifiedTime(Files.writeString(file, TestQueue.json(ANN, "b")), written);
    drainer.clock.advance("1h");
    drainer.run();
    assertThat(gateway.texts()).containsExactly("b");
    assertThat(gateway.requests().stream().map(request -> request.fields().get("id")).distinct())
        .hasSize(2);
  }

  @Test
  void anIdInAReasonFileCannotNameAPath() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.of(400, "no"));
    drainer.run();
    Path reason = queue.root().resolve("failed/a.json.reason");
    Files.writeString(reason, Files.readString(reason).replaceAll(FileName.ID, "../../../outside"));
    gateway.answer(request -> Response.OK);
    cli.run(on("retry"), "--failed").expect(0);
    drainer.run();
    assertThat(gateway.requests().get(1).fields().get("id")).matches(FileName.ID);
    assertThat(folder.toFile().list()).containsExactly("queue");
  }

  @Test
  void aMessageThatWasSentCountsSoThoughThatCannotBeRecordedAndIsThenInDoubt() throws Exception {
    queue.add("a", ANN);
    Database database = drainer.set("in-doubt", "hold").wiring().openStore().database();
    gateway.answer(
        request -> {
          database.change(
              Database.Durability.LAZY,
              tx -> tx.update("ALTER TABLE event RENAME COLUMN text TO gone"));
          return Response.OK;
        });
    Execution failed = drainer.execute();
    assertThat(failed.report().problem()).contains("cannot keep the queue's records");
    assertThat(List.of(failed.report().counts().sent(), failed.metrics().get("WRITE_COUNT")))
        .containsOnly(1L);
    database.change(
        Database.Durability.LAZY, tx -> tx.update("ALTER TABLE event RENAME COLUMN gone TO text"));
    drainer.run();
    assertThat(queue.recorded("in-doubt")).isEqualTo(gateway.texts()).containsExactly("a");
  }

  private void moveBack(String name) throws IOException {
    for (Path file : Disk.list(queue.root().resolve(name))) {
      Files.move(file, queue.root().resolve(file.getFileName()));
    }
  }
}
