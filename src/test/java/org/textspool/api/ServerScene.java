package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonObject;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** A scene whose queue and gateway are those of the WAR on a real server. */
@ExtendWith(ArquillianExtension.class)
abstract class ServerScene extends Scene {
  static final String PASSWORD = "test-only-1";
  static final String HOST = "127.0.0.1:" + System.getProperty("server.port");

  static final ApiClient API = new ApiClient("http://" + HOST + "/textspool/", user -> PASSWORD);

  static WebArchive packagedWar() {
    return ShrinkWrap.createFromZipFile(WebArchive.class, new File("target/textspool.war"));
  }

  static Path serverFile(String property) {
    return Path.of(System.getProperty("server.base"), System.getProperty(property));
  }

  @BeforeEach
  void pointTheServerHere() throws IOException {
    configure();
  }

  @AfterEach
  void pointTheServerNowhere() throws Exception {
    Disk.replace(serverFile("server.settings"), "");
    cli.run(on("stop"));
  }

  /** Takes further lines such as {@code rate=1/s}. */
  void configure(String... more) throws IOException {
    Stream<String> lines =
        Stream.concat(Stream.of("queue=" + queue, "url=" + gateway.url()), Stream.of(more));
    Disk.replace(
        serverFile("server.settings"),
        lines.map(line -> "textspool." + line + "\n").collect(Collectors.joining()));
  }

  /** A GET if the body is null. The user may be null too. */
  HttpResponse<String> call(String user, String route, String body, String... headers)
      throws IOException, InterruptedException {
    return API.call(user, route, body, headers);
  }

  JsonObject get(String route) throws IOException, InterruptedException {
    return success(call("reader", route, null));
  }

  JsonObject post(String route, String body) throws IOException, InterruptedException {
    return success(call("operator", route, body));
  }

  JsonObject drain(String parameters) throws IOException, InterruptedException {
    return ended(post("executions", parameters));
  }

  JsonObject ended(JsonObject execution) {
    return await()
        .pollInterval(Duration.ofMillis(200))
        .until(
            () -> get(route(execution)),
            now -> now.getString("status").matches("COMPLETED|FAILED|STOPPED"));
  }

  static String route(JsonObject execution) {
    return "executions/" + execution.getInt("execution");
  }

  private static JsonObject success(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
    return JsonText.parse(response.body()).orElseThrow();
  }
}
