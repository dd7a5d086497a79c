package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.ManualPage;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

/**
 * Types the commands of the manual's pages into a shell. As with the package, they find the queue
 * through a settings file.
 */
@Tag("slow")
class GuidesTest extends Scene {
  @Test
  void theReadmeSendsAFileACommandAndAFirstMessage() throws Exception {
    ManualPage readme =
        ManualPage.read("README.md")
            .sections("Send your own", "Send a real message")
            .with(Map.of("http://127.0.0.1:8089/sms", gateway.url()))
            .with(Map.of("scripts/textspool", "textspool"));
    // The test's gateway stands in for the sandbox and for the real one.
    ManualPage offline =
        new ManualPage(readme.text().replaceAll("(?m)^(export|textspool sandbox) .*", ""));

    String output =
        offline.follow(
            Files.createDirectory(folder.resolve("clone")), "TEXTSPOOL_URL=" + gateway.url());

    assertThat(output).contains("All is well.");
    assertThat(gateway.texts())
        .containsExactlyInAnyOrder(
            "Pump 3 is down.", "Your parcel is at locker 12.", "Hello from textspool.");
  }

  @Test
  void anApplicationPostsDropsAndEnqueues() throws Exception {
    ManualPage guide =
        page("application").sections("Post a message", "Or drop a file", "Send a login code");

    assertThat(follow(served(guide))).contains("seen: \"event\":\"sent\"", "seen: sent");

    await()
        .untilAsserted(
            () ->
                assertThat(gateway.texts())
                    .containsExactlyInAnyOrder(
                        "Your order is ready.", "Your order is ready.", "Your code is 4821."));
  }

  @Test
  void teamsAreKeptApartLimitedAndBilled() throws Exception {
    assertThat(follow(served(page("teams"))))
        .contains("seen: \"messages\":[]", "seen: priority high is not allowed", "seen: shop");

    await().until(() -> !gateway.texts().isEmpty());
    assertThat(gateway.texts()).containsExactly("Your order is ready.");
  }

  @Test
  void aQueueIsRunWatchedAndRidOfAPerson() throws Exception {
    queue.put("order-17.json", TestQueue.json(ANN, "ready"));
    queue.put("long.json", TestQueue.json(BOB, "k".repeat(200)));
    run("--max-segments", 1).expect(3);

    assertThat(follow(page("operating"))).contains("seen: sent", "asked by phone");
    assertThat(queue.waiting()).containsExactly("long.json");
    run().expect(0);
    assertThat(follow(page("monitoring"))).contains("seen: TEXTSPOOL OK");
    follow(page("events"));
    follow(page("privacy"));

    assertThat(folder.resolve("textspool.prom")).content().contains("textspool_sent_total");
    assertThat(folder.resolve("events.jsonl")).content().contains("order-17.json");
    assertThat(folder.resolve("person.json")).content().contains("order-17.json");
    assertThat(cli.run(on("events")).out()).contains(BOB).doesNotContain(ANN);
  }

  @Test
  void aSheetIsImportedAndACampaignTakenBack() throws Exception {
    Files.writeString(
        folder.resolve("visits.csv"), "booking,name,phone,time\n1,Zoe,202-555-0101,10:30\n");

    follow(page("imports"));

    run().expect(0);
    assertThat(gateway.texts()).containsExactly("Hi Zoe, see you at 10:30");
  }

  @Test
  void aRestoredQueueSendsOnlyWhatHadNotGone() throws Exception {
    queue.put("order-17.json", TestQueue.json(ANN, "has gone"));
    queue.put("order-18.json", TestQueue.json(BOB, "has not"));
    ManualPage page = page("backup");

    follow(page.sections("Take a backup"));
    Files.move(Path.of(queue.toString()), folder.resolve("aside"));
    Files.createDirectory(Path.of(queue.toString()));
    follow(page.sections("Restore it"));

    run().expect(0);
    assertThat(gateway.texts()).containsExactly("has not");
  }

  @Test
  void aQueueStartsAfreshWithItsOptOuts() throws Exception {
    Files.writeString(folder.resolve("opt-outs.csv"), ANN + "\n");
    cli.run("opt-out", "add", BOB, "--queue", queue).expect(0);

    follow(page("troubleshooting"));
    follow(page("replies"));

    assertThat(folder.resolve("opt-outs.json")).content().contains(ANN).doesNotContain(BOB);
  }

  private ManualPage page(String name) throws IOException {
    return ManualPage.read("docs/" + name + ".md")
        .with(Map.of("/var/spool/textspool", queue, "/backup/", folder + "/"));
  }

  /** Starts the service with the page's settings, and gives the page with its address. */
  private ManualPage served(ManualPage page) throws IOException {
    Cli.Child server = cli.start("serve", "--config", settings(page), "--listen", 0);
    Pattern listening = Pattern.compile("(?i)listening on (http://[\\d.:]+)\\D");
    MatchResult address =
        await()
            .until(
                () -> listening.matcher(printedBy(server)).results().findFirst(),
                Optional::isPresent)
            .orElseThrow();
    return page.with(Map.of("http://127.0.0.1:8080", address.group(1)));
  }

  private static String printedBy(Cli.Child child) throws IOException {
    return Files.readString(child.out()) + Files.readString(child.err());
  }

  private String follow(ManualPage page) throws Exception {
    Programs.require("curl");
    Programs.require("jq");
    return page.follow(folder, "TEXTSPOOL_CONFIG=" + settings(page));
  }

  /** A file is never written twice, since a running server reads it again when it changes. */
  private Path settings(ManualPage page) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "textspool", ".properties"),
        page.settingsFile() + "textspool.queue=" + queue + "\ntextspool.url=" + gateway.url());
  }
}
