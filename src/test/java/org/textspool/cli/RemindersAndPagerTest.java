package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.ManualPage;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.testing.TwoWayKannel;

/** Follows two guides, with the settings, files and commands that they give. */
@Tag("slow")
class RemindersAndPagerTest extends Scene {
  private static final Path WORKBOOKS = Path.of("src/test/resources/workbooks");

  /**
   * The workbooks hold the page's tables. The run at nine is in this JVM, whose clock can be set.
   */
  @Test
  void remindersFollowTheWorkbookThroughKannelAndTheConfirmedBookingsAreListed() throws Exception {
    ManualPage page =
        ManualPage.read("docs/reminders.md").with(Map.of("/srv/export/", folder + "/"));
    String listen = "127.0.0.1:" + Programs.freePort();
    try (TwoWayKannel kannel = new TwoWayKannel(folder, "http://" + listen).start()) {
      configure(page, kannel.settings());
      List<String> cron = words(page.block("crontab").split(" ", 6)[5], "");
      Path export =
          Files.copy(WORKBOOKS.resolve("reminders-1.xlsx"), folder.resolve("tomorrow.xlsx"));
      Cli.Result dryRun = cli.run(words(page.block("sh"), "")).expect(3);
      assertThat(dryRun.out()).contains("Hi Zoë");
      assertThat(dryRun.err()).contains("line 5");
      assertThat(queue.waiting()).isEmpty();
      assertThat(cli.run(cron).expect(3).err()).contains("line 5");
      Files.copy(
          WORKBOOKS.resolve("reminders-2.xlsx"), export, StandardCopyOption.REPLACE_EXISTING);
      assertThat(cli.run(cron).expect(0).err()).isEmpty();

      Instant due = drainer.service().monitor().status().counts().nextDue();
      assertThat(due.atZone(ZoneId.of("America/New_York")).toLocalTime()).isEqualTo("09:00");
      drainer.clock.set(due);
      drainer.run();
      assertThat(cli.run(cron, "--json").expect(0).count("alreadySent")).isEqualTo(4);
      cli.start("serve", "--listen", listen);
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
              "0104 The clinic will send you no more texts. Reply START to get them again.");
      await().until(() -> cli.run(on("replies")).count("total") == 4);
      assertThat(cli.run(words(page.blocks("sh").get(1), "")).expect(0).out().lines())
          .map(line -> line.split(" {2,}", -1)[2])
          .containsExactlyInAnyOrder("REF", "1041", "1043");
    }
  }

  @Test
  void aStormPagesEachPersonOnceForEachAlertAndNoMoreThanTheRate() throws Exception {
    ManualPage page = pager();
    configure(page, Map.of("url", gateway.url()));
    Cli.Child watcher = cli.start("run", "--watch");
    List<String> storm = words(page.block("sh"), "disk full");
    for (int i = 0; i < 20; i++) {
      cli.run(storm).expect(0);
    }
    cli.run(words(page.block("sh"), "trace ".repeat(200))).expect(0);
    awaitAccepted(4);
    for (int i = 0; i < 10; i++) {
      cli.run(words(page.block("sh"), "host " + i + " is down")).expect(0);
    }
    awaitAccepted(20);
    List<String> list = words(page.blocks("sh").get(1), "");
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
    pager().settings().forEach(drainer::set);
    drainer.set("timeout", "10s");
    drainer.unset("url").set("gateway", "main").set("gateway.main.url", gateway.url());
    queue.put("long.json", TestQueue.json(ANN, "k".repeat(400)));
    queue.add("page", ANN, "priority", "high");

    drainer.run();

    assertThat(gateway.texts()).containsExactly("page");
    assertThat(queue.failed()).containsExactly("long.json");
  }

  private static ManualPage pager() throws IOException {
    return ManualPage.read("docs/pager.md").sections("Say who is on call", "Page from a script");
  }

  /** As with the package, commands then need no flag for the queue or the settings. */
  private void configure(ManualPage page, Map<String, String> ofGateway) throws IOException {
    StringBuilder file = new StringBuilder(page.settingsFile() + "textspool.queue=" + queue + "\n");
    ofGateway.forEach((name, value) -> file.append("textspool.%s=%s%n".formatted(name, value)));
    cli.set(
        "TEXTSPOOL_CONFIG",
        Files.writeString(folder.resolve("textspool.properties"), file).toString());
    page.settings().forEach(drainer::set);
    ofGateway.forEach(drainer::set);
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
