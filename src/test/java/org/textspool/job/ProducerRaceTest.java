package org.textspool.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class ProducerRaceTest extends Scene {
  @Test
  void aFileWrittenInTwoHalvesGoesWhole() throws Exception {
    Path file = Files.writeString(queue.root().resolve("halves"), "To: " + ANN + "\n\nDo not");
    queue.add("first", ANN);
    gateway.answer(
        request -> {
          if (request.text().equals("first")) {
            Files.writeString(file, " panic", StandardOpenOption.APPEND);
          }
          return Response.OK;
        });
    drainer.set("settle", "30s").watch();
    awaitAccepted(1);
    drainer.advanceUntil("1s", () -> gateway.acceptedCount() == 2);
    assertThat(gateway.texts()).containsExactly("first", "Do not panic");
  }

  @Test
  void aFileRemovedMidRunIsNotSent() throws Exception {
    queue.fill(3);
    gateway.answer(
        request -> {
          Files.deleteIfExists(queue.root().resolve("m2.json"));
          return Response.OK;
        });
    assertThat(drainer.run().counts()).isEqualTo(new Counts(2, 0, 0, 0, 0, 0, 0, 0, 0));
    assertThat(gateway.texts()).containsExactly("m1", "m3");
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 408})
  void aNameReusedDuringTheRequestCostsNeitherMessage(int firstStatus) throws Exception {
    queue.add("a", ANN);
    gateway.answer(
        request -> {
          if (gateway.requests().size() > 1) {
            return Response.OK;
          }
          queue.put("a.json", TestQueue.json(ANN, "successor"));
          return Response.of(firstStatus, "");
        });
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrder("a", "successor");
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void whatIsWrittenThroughAnOpenHandleDuringTheRequestIsNotDeletedUnsent() throws Exception {
    try (RandomAccessFile handle = new RandomAccessFile(queue.add("a", ANN).toFile(), "rw")) {
      gateway.answer(
          request -> {
            if (request.text().equals("a")) {
              handle.write(TestQueue.json(ANN, "rewritten").getBytes(UTF_8));
            }
            return Response.OK;
          });
      drainer.run();
      drainer.run();
    }
    assertThat(gateway.texts()).containsExactly("a", "rewritten");
  }

  @Test
  void failedFilesOfOneNameAreAllKept() throws Exception {
    for (String content : List.of("{", "[")) {
      queue.put("a.json", content);
      drainer.run();
    }
    assertThat(queue.failed()).containsExactly("a.json", "a.json");
  }

  @Test
  void temporaryAndLockedFilesAreLeftAlone() throws Exception {
    for (String name :
        List.of(".a.json", "a.tmp", "a.part", "a.json~", "Thumbs.db", "b.json", "b.json.LOCK")) {
      queue.put(name, TestQueue.json(ANN, name));
    }
    assertThat(drainer.run().counts()).isEqualTo(Counts.ZERO);
  }
}
