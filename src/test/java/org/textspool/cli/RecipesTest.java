package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/** Follows {@code docs/recipes.md}, with the settings, files and commands that the page gives. */
@Tag("slow")
class RecipesTest extends Scene {
  private static final Pattern BLOCK = Pattern.compile("(?s)```[a-z]+\n(.*?)```");

  private List<String> blocks;

  @Test
  void nightlyRemindersGoOnceEachInTheMorningDespiteABadRowAndASecondExport() throws Exception {
    open("Nightly reminders");
    List<String> cron = blocks.get(2).lines().map(line -> line.split(" ", 6)[5]).toList();
    Path export = Files.writeString(folder.resolve("tomorrow.csv"), blocks.get(1));
    assertThat(cli.run(words(cron.get(0), "")).expect(3).err()).contains("line 5");
    Files.writeString(export, blocks.get(3));
    cli.run(words(cron.get(0), "")).expect(0);

    assertThat(cli.run(words(cron.get(1), "")).expect(0).out()).contains("0 sent, 4 not due yet");
    Instant due = drainer.service().status().counts().nextDue();
    assertThat(due.atZone(ZoneId.of("America/New_York")).toLocalTime()).isEqualTo("09:00");
    drainer.clock.set(due);
    drainer.run();
    assertThat(gateway.texts())
        .containsExactly(
            "Hi Zoë, see you on 4 March at 10:30.",
            "Hi Mei, see you on 4 March at 12:30.",
            "Hi Luis, see you on 4 March at 14:00.",
            "Hi Ada, see you on 4 March at 15:00.");
  }

  @Test
  void aStormPagesEachPersonOnceForEachAlertAndNoMoreThanTheRate() throws Exception {
    open("Paging a list");
    Cli.Child watcher = cli.start(words(blocks.get(1), ""));
    List<String> storm = words(blocks.get(2), "disk full");
    for (int i = 0; i < 20; i++) {
      cli.run(storm).expect(0);
    }
    cli.run(words(blocks.get(2), "trace ".repeat(200))).expect(0);
    awaitAccepted(4);
    for (int i = 0; i < 10; i++) {
      cli.run(words(blocks.get(2), "host " + i + " is down")).expect(0);
    }
    awaitAccepted(20);
    List<String> list = words(blocks.get(3), "");
    await().until(() -> cli.run(list, "--json").count("total") == 4 && queue.waiting().size() == 4);
    watcher.signal("TERM");
    watcher.finish().expect(0);

    assertThat(queue.history("duplicate")).hasSize(38);
    for (String person : List.of(ANN, BOB)) {
      assertThat(
              gateway.requests().stream()
                  .filter(request -> request.to().equals(person))
                  .map(FakeGateway.Seen::text))
          .hasSize(10)
          .containsOnlyOnce("disk full")
          .anyMatch(text -> text.startsWith("trace") && text.endsWith("..."));
    }
  }

  @Test
  void thePagingSettingsRunWhereAllGatewaysAreNamed() throws Exception {
    String paging = Files.readString(Path.of("docs/failover.md")).split("\n## Paging", 2)[1];
    open("Paging a list");
    Properties settings = new Properties();
    settings.load(
        new StringReader(BLOCK.matcher(paging).results().findFirst().orElseThrow().group(1)));
    settings.forEach(
        (name, value) -> drainer.set(name.toString().replace("textspool.", ""), value.toString()));
    drainer.unset("url").set("gateway", "main").set("gateway.main.url", gateway.url());
    queue.put("long.json", TestQueue.json(ANN, "k".repeat(400)));
    queue.add("page", ANN, "priority", "high");

    drainer.run();

    assertThat(gateway.texts()).containsExactly("page");
    assertThat(queue.failed()).containsExactly("long.json");
  }

  private void open(String heading) throws IOException {
    String section =
        Stream.of(Files.readString(Path.of("docs/recipes.md")).split("\n## "))
            .filter(part -> part.startsWith(heading))
            .findFirst()
            .orElseThrow()
            .replace("/var/spool/textspool", queue.toString())
            .replace("/etc/", folder + "/")
            .replace("/srv/export/", folder + "/");
    blocks = BLOCK.matcher(section).results().map(block -> block.group(1)).toList();
    Files.writeString(
        folder.resolve("textspool.properties"), blocks.get(0) + "textspool.url=" + gateway.url());
    Properties settings = new Properties();
    settings.load(new StringReader(blocks.get(0)));
    settings.forEach(
        (name, value) -> drainer.set(name.toString().replace("textspool.", ""), value.toString()));
  }

  /** The arguments that a real shell makes of the line. */
  private static List<String> words(String line, String alert) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder(
            "sh", "-c", "exec 3>&1; textspool() { printf '%s\\0' \"$@\" >&3; }; " + line);
    shell.environment().put("ALERT", alert);
    shell.environment().put("CHECK", alert.substring(0, Math.min(alert.length(), 20)));
    return List.of(new String(shell.start().getInputStream().readAllBytes(), UTF_8).split("\0"));
  }
}
