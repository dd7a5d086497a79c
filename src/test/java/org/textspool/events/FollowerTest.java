package org.textspool.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.TestClock;

class FollowerTest {
  @TempDir Path state;
  private final TestClock clock = new TestClock(Instant.parse("2027-01-15T08:00:00Z"));

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void linesOfManyNodesAndDaysComeOnceAndInOrderThroughRestarts(int seed) throws IOException {
    Random random = new Random(seed);
    List<String> written = new ArrayList<>();
    List<String> read = new ArrayList<>();
    Follower follower = new Follower(state, Map.of(), clock);
    for (int step = 0; step < 300; step++) {
      clock.advance(random.nextInt(40) == 0 ? "1d" : "1ms");
      String line =
          "{\"time\":\"%s\",\"text\":\"%s\"}"
              .formatted(clock.now(), "ж".repeat(random.nextInt(50) == 0 ? 40_000 : 9));
      append(
          List.of("history/%s.a", "history/%s.b", "events/%s").get(random.nextInt(3)), line + "\n");
      written.add(line);
      for (int wanted = random.nextInt(8) == 0 ? random.nextInt(15) : 0; wanted > 0; wanted--) {
        follower.next().ifPresent(next -> read.add(next.text()));
      }
      follower =
          random.nextInt(60) == 0 ? new Follower(state, follower.durableCursor(), clock) : follower;
    }
    for (Optional<StoredLine> line = follower.next(); line.isPresent(); line = follower.next()) {
      read.add(line.get().text());
    }
    assertThat(read).isEqualTo(written);
  }

  @Test
  void halfALineWaitsForItsEnd() throws IOException {
    Follower follower = new Follower(state, Map.of(), clock);
    append("history/%s", "{\"event\":");
    assertThat(follower.next()).isEmpty();
    append("history/%s", "\"sent\"}\n");
    assertThat(follower.next()).contains(new StoredLine("{\"event\":\"sent\"}"));
  }

  private void append(String name, String text) throws IOException {
    Path file = state.resolve(name.formatted(LocalDate.now(clock)) + ".jsonl");
    Files.createDirectories(file.getParent());
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
