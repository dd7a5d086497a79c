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
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.ManualPage;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** Follows {@code docs/pager.md}, with the real Alertmanager. */
@Tag("slow")
class AlertmanagerGuideTest extends Scene {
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
    await().until(() -> textsAbout("W").stream().anyMatch(text -> text.contains(" alerts:\n")));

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
    ManualPage page =
        ManualPage.read("docs/pager.md")
            .sections("Say who is on call", "Page from Alertmanager", "Add a second gateway")
            .with(
                Map.of(
                    "/etc/prometheus/",
                    folder + "/",
                    "https://spare.example/send",
                    spare.url(),
                    "8080",
                    own,
                    "10/h",
                    "10/40s",
                    "timeout=10s",
                    "timeout=3s",
                    "group_wait: 30s",
                    "group_wait: 1s",
                    "group_interval: 5m",
                    "group_interval: 1s"));
    Path settings =
        Files.writeString(
            folder.resolve("textspool.properties"),
            page.settingsFile() + "textspool.queue=" + queue + "\ntextspool.url=" + gateway.url());
    page.follow(folder, "TEXTSPOOL_CONFIG=" + settings);
    cli.start("serve", "--config", settings, "--listen", "127.0.0.1:" + own);
    Programs.awaitPort(own);
    int port = Programs.freePort();
    manager =
        new ProcessBuilder(
                program.toString(),
                "--config.file="
                    + Files.writeString(folder.resolve("alertmanager.yml"), page.block("yaml")),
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
