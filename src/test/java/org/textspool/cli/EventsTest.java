package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;

class EventsTest extends Scene {
  @Test
  void eachEventIsALineWithTheMembersOfTheHistory() throws Exception {
    queue.add("a", ANN, "ref", "order-1");
    drainer.run();
    JsonObject line = cli.run(on("events"), "--since", "1h").expect(0).json();
    assertThat(line)
        .containsKeys(
            "time", "id", "execution", "attempt", "gateway", "textHash", "segments", "encoding")
        .doesNotContainKey("text");
    assertThat(Stream.of("event", "file", "to", "ref").map(line::getString))
        .containsExactly("sent", "a.json", ANN, "order-1");
    assertThat(cli.run(on("events"), "--until", "1h", "--follow").expect(0).out()).isEmpty();
    assertThat(cli.run(on("events"), "--since", "5").expect(2).err()).contains("with its unit");
  }

  @Test
  @Tag("slow")
  void aFollowerHearsOfEachRunAlsoOfTheQueuesFirst() throws Exception {
    Cli.Child follower = cli.start(on("events"), "--follow");
    for (String name : List.of("a", "b")) {
      queue.add(name, ANN);
      run().expect(0);
      await().until(() -> Files.readString(follower.out()).contains(name + ".json"));
    }
    assertThat(Files.readAllLines(follower.out())).hasSize(2);
  }
}
