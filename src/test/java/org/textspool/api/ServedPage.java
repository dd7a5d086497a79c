package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.app.Stores;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.message.IncomingMessage;
import org.textspool.settings.Settings;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;

/** A real {@code serve} with its queue and gateway, and a browser in front of it. */
final class ServedPage implements AutoCloseable {
  static final int DESKTOP = 1280;
  static final int PHONE = 390;

  /** The browser's, which is far from the server's UTC. */
  static final String ZONE = "Pacific/Auckland";

  final FakeGateway gateway = new FakeGateway();
  final Path folder;
  final TestQueue queue;

  /** What is put here has failed, and has no id. */
  final TestQueue failed;

  final Browser browser;
  Cli.Child server;

  private final Cli cli = new Cli();
  private final Map<String, String> passwords = new HashMap<>();
  private final int port = Programs.freePort();
  private final String url;
  private String signedIn;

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
    passwords.put(
        "clinic",
        cli.run("user", "add", "clinic", "--role", "operator", "--team", "clinic", "--queue", queue)
            .expect(0)
            .out()
            .strip());
    url = "http://127.0.0.1:" + port + "/";
    browser.liveIn(ZONE);
    serve();
  }

  /** Without options, what is in doubt is held. */
  void serve(Object... options) throws IOException, InterruptedException {
    server =
        cli.start(
            "serve",
            "--queue",
            queue,
            "--listen",
            port,
            "--url",
            gateway.url(),
            options.length == 0 ? List.of("--in-doubt", "hold") : List.of(options));
    Programs.awaitPort(port);
  }

  Cli.Result check() throws IOException, InterruptedException {
    return cli.run("status", "--check", "--queue", queue);
  }

  void receive(String from, String text) throws IOException {
    try (Stores stores = new Stores()) {
      new UseCases(new Wiring(() -> Settings.of(Map.of("queue", queue.toString())), stores))
          .replies()
          .store("default", List.of(IncomingMessage.of("", from, "", text, null)));
    }
  }

  /** Loads the page anew, at a view such as {@code messages?state=failed}. */
  Browser openAs(String role, String view) throws IOException, InterruptedException {
    if (!role.equals(signedIn)) {
      browser.forgetCookies();
    }
    signedIn = role;
    browser.open("about:blank");
    browser.open(url + "#/" + view);
    if (browser.text("h1").startsWith("Sign in")) {
      browser.type("[name=name]", role);
      browser.type("[name=password]", passwords.get(role) + Browser.ENTER);
    }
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
    await().until(() -> api().get("status").getJsonObject("counts").getInt("sending") == 0);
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
                    .doesNotContain("Loading…", "Counting…", "Sign in to"));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try (gateway;
        cli) {
      browser.close();
    }
  }
}
