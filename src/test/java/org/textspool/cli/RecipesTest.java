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
import java.nio.file.StandardCopyOption;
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
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.testing.TwoWayKannel;

/** Follows {@code docs/recipes.md}, with the settings, files and commands that the page gives. */
@Tag("slow")
class RecipesTest extends Scene {
  private static final Pattern BLOCK = Pattern.compile("(?s)```[a-z]+\n(.*?)```");

  private static final Path WORKBOOKS = Path.of("src/test/resources/workbooks");

  private List<String> blocks;

  /**
   * The workbooks hold the page's tables. The run at nine is in this JVM, whose clock can be set.
   */
  @Test
  void remindersFollowTheWorkbookThroughKannelAndTheConfirmedBookingsAreListed() throws Exception {
    open("Nightly reminders");
    String listen = "127.0.0.1:" + Programs.freePort();
    try (TwoWayKannel kannel = new TwoWayKannel(folder, "http://" + listen).start()) {
      StringBuilder settings = new StringBuilder(blocks.get(0));
      kannel
          .settings()
          .forEach(
              (name, value) -> {
                drainer.set(name, value);
                settings.append("textspool.%s=%s%n".formatted(name, value));
              });
      Files.writeString(folder.resolve("textspool.properties"), settings);
      List<String> cron = words(blocks.get(2).split(" ", 6)[5], "");
      Path export =
          Files.copy(WORKBOOKS.resolve("reminders-1.xlsx"), folder.resolve("tomorrow.xlsx"));
      assertThat(cli.run(cron).expect(3).err()).contains("line 5");
      Files.copy(
          WORKBOOKS.resolve("reminders-2.xlsx"), export, StandardCopyOption.REPLACE_EXISTING);
      assertThat(cli.run(cron).expect(0).err()).isEmpty();

      Instant due = drainer.service().monitor().status().counts().nextDue();
      assertThat(due.atZone(ZoneId.of("America/New_York")).toLocalTime()).isEqualTo("09:00");
      drainer.clock.set(due);
      drainer.run();
      assertThat(cli.run(cron, "--json").expect(0).count("alreadySent")).isEqualTo(4);
      cli.start(words(blocks.get(1), ""), "--listen", listen);
      kannel.awaitReceived(4);
      kannel.reply(ANN, "C");
      kannel.reply("+12025550103", "c, thanks");
      kannel.reply("+12025550104", "STOP");
      kannel.reply("+12025550105", "Can I come at two?");

      assertThat(kannel.awaitReceived(7))
          .allMatch(sms -> sms.from().equals(TwoWayKannel.OUR_NUMBER))
          .map(sms -> sms.to().substring(8) + " " + sms.text())
          .containsExactlyInAnyOrder(
              "0101 Hi Zoë, see you on 4 March at 10:30. Reply C to confirm.",
              "0103 Hi Mei, see you on 4 March at 12:30. Reply C to confirm.",
              "0104 Hi Luis, see you on 4 March at 14:00. Reply C to confirm.",
              "0105 Hi there, see you on 4 March at 15:00. Reply C to confirm.",
              "0101 Thank you, your booking is confirmed.",
              "0103 Thank you, your booking is confirmed.",
              "0104 Elm Clinic: you will get no more texts. Reply START to get them again.");
      await().until(() -> cli.run(on("replies")).count("total") == 4);
      assertThat(cli.run(words(blocks.get(3), "")).expect(0).out().lines())
          .map(line -> line.split(" {2,}", -1)[2])
          .containsExactlyInAnyOrder("REF", "1041", "1043");
    }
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
