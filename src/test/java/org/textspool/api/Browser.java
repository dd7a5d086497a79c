package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.textspool.testing.Programs;
import org.textspool.util.JsonText;

/** Headless Chromium, through the few WebDriver calls that the page's test needs. */
final class Browser implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private String base;

  Browser(Path folder) throws IOException, InterruptedException {
    String chromium = Programs.require("chromium").toString();
    int port = Programs.freePort();
    driver =
        new ProcessBuilder(Programs.require("chromedriver").toString(), "--port=" + port)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("driver.log").toFile())
            .start();
    Programs.awaitPort(port);
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
    if (Programs.isRoot()) {
      flags.add("--no-sandbox");
    }
    base = "http://127.0.0.1:" + port + "/session";
    Map<String, Object> wanted =
        Map.of("goog:chromeOptions", Map.of("binary", chromium, "args", flags));
    base +=
        "/"
            + command("POST", "", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                .asJsonObject()
                .getString("sessionId");
  }

  void open(String url) throws IOException, InterruptedException {
    command("POST", "/url", Map.of("url", url));
  }

  String evaluate(String expression) throws IOException, InterruptedException {
    return Bodies.text(
        command(
            "POST", "/execute/sync", Map.of("script", "return " + expression, "args", List.of())));
  }

  String text(String selector) throws IOException, InterruptedException {
    return evaluate("document.querySelector('" + selector + "')?.textContent ?? ''");
  }

  /** Clicks the first button with this label, once there is one. */
  void click(String label) {
    await()
        .untilAsserted(
            () -> {
              JsonObject found =
                  command(
                          "POST",
                          "/element",
                          Map.of("using", "xpath", "value", "//button[.='" + label + "']"))
                      .asJsonObject();
              command(
                  "POST",
                  "/element/" + Bodies.text(found.values().iterator().next()) + "/click",
                  Map.of());
            });
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try {
      command("DELETE", "", Map.of());
    } finally {
      driver.destroy();
    }
  }

  private JsonValue command(String method, String path, Map<String, Object> body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(base + path))
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(
                    Json.createObjectBuilder(body).build().toString()))
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JsonText.parse(response.body()).orElseThrow().get("value");
  }
}
