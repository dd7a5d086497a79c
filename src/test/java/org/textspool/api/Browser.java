package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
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

/** Headless Chromium, through the few WebDriver calls that the page's tests need. */
final class Browser implements AutoCloseable {
  static final String TAB = "\uE004";
  static final String ENTER = "\uE007";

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
        Map.of(
            "goog:loggingPrefs",
            Map.of("browser", "SEVERE"),
            "goog:chromeOptions",
            Map.of("binary", chromium, "args", flags));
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

  /** Of all the elements that match, as they are shown. */
  String text(String selector) throws IOException, InterruptedException {
    return evaluate(
        "[...document.querySelectorAll(`" + selector + "`)].map(e => e.innerText).join(' | ')");
  }

  void awaitText(String selector, String... parts) {
    await().untilAsserted(() -> assertThat(text(selector)).contains(parts));
  }

  /** Clicks the first button, link or field whose text or name is this, once there is one. */
  void click(String label) {
    await()
        .untilAsserted(
            () -> command("POST", "/element/" + idOf(control(label)) + "/click", Map.of()));
  }

  /** Two clicks in one place, whatever is there by the second. */
  void doubleClick(String label) throws IOException, InterruptedException {
    Map<String, Object> down = Map.of("type", "pointerDown", "button", 0);
    Map<String, Object> up = Map.of("type", "pointerUp", "button", 0);
    Map<String, Object> move =
        Map.of("type", "pointerMove", "x", 0, "y", 0, "origin", control(label));
    perform("pointer", List.of(move, down, up, Map.of("type", "pause", "duration", 150), down, up));
  }

  /** Into a field. A file field takes a path. */
  void type(String selector, String text) {
    await()
        .untilAsserted(
            () ->
                command(
                    "POST",
                    "/element/" + idOf(find("css selector", selector)) + "/value",
                    Map.of("text", text)));
  }

  /** Wherever the focus is. */
  void press(String keys) throws IOException, InterruptedException {
    List<Map<String, Object>> strokes = new ArrayList<>();
    for (String key : keys.split("", 0)) {
      strokes.add(Map.of("type", "keyDown", "value", key));
      strokes.add(Map.of("type", "keyUp", "value", key));
    }
    perform("key", strokes);
  }

  void emulate(int width, String colours) throws IOException, InterruptedException {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 844, "deviceScaleFactor", 1, "mobile", false));
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colours))));
  }

  JsonObject cookie() throws IOException, InterruptedException {
    return command("GET", "/cookie", Map.of()).asJsonArray().getJsonObject(0);
  }

  void forgetCookies() throws IOException, InterruptedException {
    devTools("Network.clearBrowserCookies", Map.of());
  }

  void liveIn(String zone) throws IOException, InterruptedException {
    devTools("Emulation.setTimezoneOverride", Map.of("timezoneId", zone));
  }

  /** For a field that takes its keys in the order of the browser's language, as a date's does. */
  void fill(String selector, String value) throws IOException, InterruptedException {
    evaluate(
        "Object.assign(document.querySelector('%s'), { value: '%s' }).dispatchEvent(new Event('input', { bubbles: true }))"
            .formatted(selector, value));
  }

  /** What axe-core finds wrong with the page as it is, a line for each rule. */
  String accessibilityFaults() throws IOException, InterruptedException {
    if (evaluate("typeof axe").equals("undefined")) {
      try (InputStream axe = Browser.class.getResourceAsStream("/axe.min.js")) {
        devTools("Runtime.evaluate", Map.of("expression", new String(axe.readAllBytes(), UTF_8)));
      }
    }
    return evaluate(
        "axe.run({resultTypes: ['violations'], preload: false}).then(found =>"
            + " found.violations.map(rule => rule.id + ': ' + rule.nodes[0].html +"
            + " rule.nodes[0].failureSummary).join('\\n"
            + "'))");
  }

  /** Uncaught errors and breaches of the security policy, since the last call. */
  List<String> errors() throws IOException, InterruptedException {
    return command("POST", "/se/log", Map.of("type", "browser")).asJsonArray().stream()
        .map(JsonValue::asJsonObject)
        .filter(entry -> !entry.getString("source").equals("network"))
        .map(entry -> entry.getString("message"))
        .toList();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try {
      command("DELETE", "", Map.of());
    } finally {
      driver.destroy();
    }
  }

  /** An open dialog hides the rest of the page. */
  private JsonObject control(String label) throws IOException, InterruptedException {
    String scope = "//dialog | /html[not(//dialog)]";
    return find(
        "xpath",
        "(%s)//*[self::button or self::a or self::input or self::label][text()='%2$s' or .='%2$s' or @aria-label='%2$s']"
            .formatted(scope, label));
  }

  private JsonObject find(String using, String value) throws IOException, InterruptedException {
    return command("POST", "/element", Map.of("using", using, "value", value)).asJsonObject();
  }

  private static String idOf(JsonObject element) {
    return Bodies.text(element.values().iterator().next());
  }

  private void perform(String device, List<Map<String, Object>> actions)
      throws IOException, InterruptedException {
    command(
        "POST",
        "/actions",
        Map.of("actions", List.of(Map.of("type", device, "id", device, "actions", actions))));
  }

  private void devTools(String name, Map<String, Object> parameters)
      throws IOException, InterruptedException {
    command("POST", "/goog/cdp/execute", Map.of("cmd", name, "params", parameters));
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
