package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** Follows the Alertmanager recipe of {@code docs/recipes.md}, with the real Alertmanager. */
@Tag("slow")
class PagerRecipeTest extends Scene {
  @AutoClose private final FakeGateway spare = new FakeGateway();
  private Process manager;
  private ApiClient alerts;

  @AfterEach
  void endManager() throws InterruptedException {
    if (manager != null) {
      manager.destroyForcibly().waitFor();
    }
  }

  @Test
  void aFlappingAlertGetsThroughAStormAndAGatewayThatHangs() throws Exception {
    gateway.answer(request -> Response.okAfter(600_000));
    follow();
    for (int i = 1; i <= 40; i++) {
      post("W" + i, "warning", "");
    }
    await().until(() -> !gateway.requests().isEmpty());

    List<String> told = new ArrayList<>();
    for (String status : List.of("FIRING", "RESOLVED", "FIRING")) {
      post("Fire", "critical", status.equals("FIRING") ? "" : ",'endsAt':'" + Instant.now() + "'");
      told.add(status + " Fire");
      await().until(() -> textsAbout("Fire").equals(told));
    }
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> queue.waiting().isEmpty() && queue.history("duplicate").size() > 10);

    assertThat(gateway.requests().stream().filter(request -> request.text().contains("Fire")))
        .extracting(request -> request.fields().get("id"))
        .doesNotHaveDuplicates();
    assertThat(textsAbout("W")).hasSizeLessThan(25).anyMatch(text -> text.contains(" alerts:\n"));
    assertThat(textsAbout("Fire")).isEqualTo(told);
    assertThat(queue.failed()).isEmpty();
    assertThat(queue.held()).isEmpty();
  }

  /** Only the addresses, the paths and the times differ from the page. */
  private void follow() throws Exception {
    Path program = Programs.require("prometheus-alertmanager");
    int own = Programs.freePort();
    String section =
        Files.readString(Path.of("docs/recipes.md"))
            .split("\n## Paging from Alertmanager", 2)[1]
            .replace("/var/spool/textspool", queue.toString())
            .replace("/etc/prometheus/", folder + "/")
            .replace("https://sms.example/send", gateway.url())
            .replace("https://spare.example/send", spare.url())
            .replace("8080", String.valueOf(own))
            .replace("10/h", "10/40s")
            .replace("timeout=10s", "timeout=3s")
            .replaceAll("(group_wait|group_interval): \\w+", "$1: 1s");
    List<String> blocks =
        Pattern.compile("(?s)```[a-z]+\n(.*?)```")
            .matcher(section)
            .results()
            .map(block -> block.group(1))
            .toList();
    Path settings = Files.writeString(folder.resolve("textspool.properties"), blocks.get(0));
    Files.writeString(
        folder.resolve("textspool-password"),
        cli.run("user", "add", "alertmanager", "--role", "sender", "--config", settings)
            .expect(0)
            .out());
    cli.start("serve", "--config", settings, "--listen", "127.0.0.1:" + own);
    Programs.awaitPort(own);
    int port = Programs.freePort();
    manager =
        new ProcessBuilder(
                program.toString(),
                "--config.file="
                    + Files.writeString(folder.resolve("alertmanager.yml"), blocks.get(2)),
                "--storage.path=" + folder.resolve("alerts"),
                "--web.listen-address=127.0.0.1:" + port,
                "--cluster.listen-address=")
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("alertmanager.log").toFile())
            .start();
    Programs.awaitPort(port);
    alerts = new ApiClient("http://127.0.0.1:" + port + "/", user -> "");
  }

  private void post(String name, String severity, String end) throws Exception {
    String alert =
        "[{'labels':{'alertname':'%s','severity':'%s'},'startsAt':'2026-01-01T00:00:00Z'%s}]";
    assertThat(alerts.call(null, "v2/alerts", alert.formatted(name, severity, end)).statusCode())
        .isEqualTo(200);
  }

  private List<String> textsAbout(String name) {
    return spare.requests().stream()
        .filter(request -> request.to().equals(ANN))
        .map(FakeGateway.Seen::text)
        .filter(text -> text.contains(" " + name))
        .toList();
  }
}
