package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueLayout;
import org.textspool.testing.Drainer;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

class DatabaseFileTest extends Scene {
  @Test
  void theFirstRunMovesTheDatabaseOutAndLeavingBringsItBack() throws Exception {
    Path file = folder.resolve("outside.db");
    Path inside = new QueueLayout(queue.root()).database();
    cli.run("opt-out", "add", TestQueue.ANN, "--queue", queue).expect(0);
    cli.run(on("status"), "--database", file).expect(0);
    assertThat(file).doesNotExist();
    queue.add("a", TestQueue.ANN);

    assertThat(run("--database", file).count("failed")).isEqualTo(1);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(Disk.list(inside.getParent())).noneMatch(path -> path.toString().contains(".db"));
    assertThat(cli.run(on("status")).expect(2).err()).contains(file.toString());

    cli.run(on("leave-group"), "--database", file).expect(0);
    assertThat(Disk.list(folder)).containsExactly(queue.root());
    queue.add("b", TestQueue.ANN);
    assertThat(drainer.run().counts().failed()).isEqualTo(1);
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  void anotherQueuesFileIsNeitherUsedNorReplaced() throws Exception {
    String file = folder.resolve("outside.db").toString();
    drainer.set("database", file).wiring().openStore();

    try (Drainer other = new Drainer(TestQueue.in(folder.resolve("other")), gateway.url())) {
      other.wiring().openStore();
      assertThatThrownBy(() -> other.set("database", file).run())
          .hasMessageContaining("other records than this queue's");
    }
  }

  @Test
  void aFileThatHasGoneIsNotMadeAgain() throws Exception {
    Path file = folder.resolve("outside.db");
    cli.run("opt-out", "add", TestQueue.ANN, "--queue", queue, "--database", file).expect(0);
    Files.delete(file);

    assertThatThrownBy(() -> drainer.set("database", file.toString()).run())
        .hasMessageContaining(file + " is missing");
    assertThat(file).doesNotExist();
  }

  @Test
  void aWrongPlaceIsRefusedWithTheCure() {
    Map.of(
            queue + "/q.db",
            "outside the queue",
            folder + "/no/q.db",
            "a folder that exists",
            "q.db",
            "absolute path",
            "jdbc:mysql://127.0.0.1/q",
            "jdbc:postgresql:")
        .forEach(
            (place, cure) ->
                assertThatThrownBy(() -> drainer.set("database", place).run())
                    .isInstanceOf(SettingsException.class)
                    .hasMessageContaining(cure));
  }

  @Test
  void aNetworkShareIsRefusedByName() {
    Path file = folder.resolve("q.db");
    DatabaseSettings.refuseNetworkShare(file, "ext4");

    assertThatThrownBy(() -> DatabaseSettings.refuseNetworkShare(file, "nfs4"))
        .hasMessageContainingAll("nfs4", "set database");
  }

  @Test
  void sqliteLoadsWhereTheTemporaryFolderCannotBeUsed() throws Exception {
    cli.set("JAVA_OPTS", "-Djava.io.tmpdir=" + folder.resolve("none"));

    cli.run("opt-out", "add", TestQueue.ANN, "--queue", queue).expect(0);

    assertThat(queue.query("SELECT number FROM opt_out", row -> row.text("number")))
        .containsExactly(TestQueue.ANN);
  }
}
