package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;

/** A real {@code serve} with its queue and gateway, and a browser in front of it. */
final class ServedPage implements AutoCloseable {
  static final int DESKTOP = 1280;
  static final int PHONE = 390;

  final FakeGateway gateway = new FakeGateway();
  final Path folder;
  final TestQueue queue;

  /** What is put here has failed, and has no id. */
  final TestQueue failed;

  final Browser browser;
  final Cli.Child server;

  private final Cli cli = new Cli();
  private final Map<String, String> passwords = new HashMap<>();
  private final String url;

  ServedPage(Path folder) throws IOException, InterruptedException {
    this.folder = folder;
    browser = new Browser(folder);
    queue = TestQueue.in(folder);
    failed = new TestQueue(Files.createDirectories(queue.root().resolve("failed")));
    for (String role : List.of("operator", "reader")) {
      passwords.put(
          role,
          cli.run("user", "add", role, "--role", role, "--queue", queue).expect(0).out().strip());
    }
    int port = Programs.freePort();
    url = "http://127.0.0.1:" + port + "/";
    server = cli.start("serve", "--queue", queue, "--listen", port, "--url", gateway.url());
    Programs.awaitPort(port);
  }

  /** Loads the page anew, at a view such as {@code messages?state=failed}. */
  Browser openAs(String role, String view) throws IOException, InterruptedException {
    browser.signIn(passwords.get(role));
    browser.open("about:blank");
    browser.open(url + "#/" + view);
    awaitView();
    return browser;
  }

  Browser open(String view) throws IOException, InterruptedException {
    return openAs("operator", view);
  }

  /** Changes the view without loading the page. */
  void go(String view) throws IOException, InterruptedException {
    browser.evaluate(
        "new Promise(shown => { addEventListener('hashchange', () => shown(1)); location.hash = '#/"
            + view
            + "'; })");
    awaitView();
  }

  void reset() throws IOException, InterruptedException {
    gateway.answer(request -> FakeGateway.Response.OK);
    browser.emulate(DESKTOP, "light");
    ApiClient.success(api().call("operator", "messages/drop", "{'all':true,'yes':true}"));
  }

  ApiClient api() {
    return new ApiClient(url, passwords::get);
  }

  private void awaitView() {
    await()
        .untilAsserted(
            () ->
                assertThat(browser.text("main"))
                    .isNotBlank()
                    .doesNotContain("Loading…", "Counting…"));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try (gateway;
        cli) {
      browser.close();
    }
  }
}
