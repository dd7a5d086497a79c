package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;

@Tag("slow")
class TakeBackTest extends Scene {
  private static final int ROWS = 3000;

  private List<Object> importing;
  private List<Object> takingBack;

  @BeforeEach
  void importASheet() throws Exception {
    Path sheet =
        Files.writeString(
            folder.resolve("sheet.csv"),
            IntStream.range(0, ROWS)
                .mapToObj(i -> "+1202555%04d,m%d\n".formatted(100 + i % 90, i))
                .collect(Collectors.joining("", "to,text\n", "")));
    importing = List.of("enqueue", "--queue", queue, "--json", "--csv", sheet);
    String id = cli.run(importing).expect(0).json().getString("import");
    takingBack = List.of("drop", "--queue", queue, "--import", id, "--yes");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterAKillTheNextImportMissesNoRowAndDoublesNone(boolean dropAgain) throws Exception {
    cli.killWhen(() -> Disk.list(queue.root()).size() < ROWS - 300, takingBack);
    assertThat(queue.waiting()).isNotEmpty();
    if (dropAgain) {
      cli.run(takingBack).expect(0);
      assertThat(queue.waiting()).isEmpty();
    }
    cli.run(importing).expect(0);
    drainer.set("workers", "8").run();
    assertThat(gateway.texts()).hasSize(ROWS).doesNotHaveDuplicates();
    cli.run(importing).expect(2);
  }

  @Test
  void aCommandUnderCtrlZHoldsUpNoOtherWriter() throws Exception {
    Cli.Child dropping = cli.start(takingBack);
    await().until(() -> !Disk.list(queue.root().resolve(".textspool/claimed")).isEmpty());

    int round = 0;
    for (; round < 8 && suspend(dropping.process()); round++) {
      cli.run("user", "add", "u" + round, "--role", "reader", "--queue", queue).expect(0);
      dropping.signal("CONT");
    }
    assertThat(round).isPositive();
    dropping.finish().expect(0);
    assertThat(queue.waiting()).isEmpty();
  }

  /** Answers false if it has ended first. */
  private static boolean suspend(Process process) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -TSTP " + process.pid()).start().waitFor();
    Path status = Path.of("/proc/" + process.pid() + "/status");
    await()
        .ignoreExceptions()
        .until(() -> !process.isAlive() || Files.readString(status).contains("(stopped)"));
    return process.isAlive();
  }
}
