package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.textspool.settings.SettingsException;
import org.textspool.testing.TestQueue;

class RetentionTest extends PersonScene {
  @Test
  void whatIsOlderGoesWithAnEventAndWhatIsStillToBeSentStays() throws Exception {
    useEverything();
    drainer.set("keep-sent", "400d").set("history", "forever").run();
    int sent = cli.run(on("report")).count("sent");
    List<String> failed = queue.failed();

    passDays(10, "30d");
    passDays(30, "off");
    assertThat(queue.failed()).isEqualTo(failed).isNotEmpty();
    passDays(0, "30d");

    for (String name : List.of("failed", "held", "sent", "incoming", ".imports")) {
      assertThat(queue.root().resolve(name)).isEmptyDirectory();
    }
    assertThat(queue.waiting()).hasSize(4).contains("a3.json", "b3.json");
    assertThat(queue.history("dropped"))
        .hasSize(failed.size() + 2)
        .allMatch(event -> event.getString("by").equals("retention"));
    assertThat(queue.query("SELECT type FROM outbox", row -> row.text("type")))
        .contains("message.dropped", "recipient.erased");
    assertThat(cli.run(on("report")).count("sent")).isEqualTo(sent);
    passDays(31, "30d");
    assertThat(placesWith(Pattern.compile("zebra (sent|ref|held|reply|alert)|cannot reach")))
        .isEmpty();
  }

  @Test
  void anImportIsRememberedWhileAnyOfItsMessagesWaits() throws Exception {
    Path sheet = Files.writeString(folder.resolve("a.csv"), "to\n" + TestQueue.ANN + "\n");
    List<Object> options =
        List.of("--csv", sheet, "--text", "Hi", "--send-at", "2040-01-01T00:00:00Z");
    cli.run(on("enqueue"), options).expect(0);

    passDays(40, "30d");
    cli.run(on("enqueue"), options);

    assertThat(queue.waiting()).hasSize(1);
  }

  @Test
  void aWrongTimeIsRefused() throws Exception {
    for (String typed : List.of("0", "soon", "-1d")) {
      assertThatThrownBy(() -> drainer.set("retention", typed).wiring().check())
          .isInstanceOf(SettingsException.class)
          .hasMessageContaining("retention");
    }
  }

  private void passDays(int days, String retention) throws Exception {
    drainer.clock.advance(days + "d");
    drainer.set("retention", retention).run();
  }
}
