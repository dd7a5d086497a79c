package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.transport.Kannel;
import org.textspool.util.Threads;

/** The command, as a process of its own. */
@Tag("slow")
class ServeTest extends Scene {
  private String password;
  private Cli.Child server;
  private ApiClient api;

  @BeforeEach
  void addUser() throws Exception {
    password =
        cli.run("user", "add", "operator", "--role", "operator", "--queue", queue)
            .expect(0)
            .out()
            .strip();
  }

  @Test
  void alertmanagerPagesAListThroughKannelAndPrometheusTakesTheMetrics() throws Exception {
    Path program = Programs.require("prometheus-alertmanager");
    Path promtool = Programs.require("promtool");
    try (Kannel kannel = new Kannel(folder)) {
      kannel.start();
      kannel.connectCentre();
      cli.set("TEXTSPOOL_USERNAME", "spool")
          .set("TEXTSPOOL_PASSWORD", "s3cret")
          .set("TEXTSPOOL_RECIPIENTS_ONCALL", ANN + "," + BOB);
      serve("--gateway", "kannel", "--url", kannel.url(), "--from", "Pager");
      Path config =
          Files.writeString(
              folder.resolve("alertmanager.yml"),
              """
              route: {receiver: sms, group_wait: 0s, group_interval: 1s}
              receivers:
                - name: sms
                  webhook_configs:
                    - url: %sapi/alerts?to=oncall
                      http_config: {authorization: {credentials: "%s"}}
              """
                  .formatted(api.base(), password));
      int port = Programs.freePort();
      Process manager =
          new ProcessBuilder(
                  program.toString(),
                  "--config.file=" + config,
                  "--storage.path=" + folder.resolve("alerts"),
                  "--web.listen-address=127.0.0.1:" + port,
                  "--cluster.listen-address=")
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("alertmanager.log").toFile())
              .start();
      try {
        Programs.awaitPort(port);
        ApiClient alerts = new ApiClient("http://127.0.0.1:" + port + "/", user -> "");
        String alert =
            "[{'labels':{'alertname':'DiskFull','instance':'db1'},'annotations':{'summary':'Disk"
                + " full'}";
        alerts.call(null, "v2/alerts", alert + "}]");
        kannel.awaitParts(2);
        alerts.call(null, "v2/alerts", alert + ",'endsAt':'" + Instant.now() + "'}]");
        assertThat(kannel.awaitParts(4))
            .extracting(part -> part.to() + " " + part.payload())
            .containsExactlyInAnyOrder(
                ANN + " FIRING DiskFull on db1: Disk full",
                BOB + " FIRING DiskFull on db1: Disk full",
                ANN + " RESOLVED DiskFull on db1: Disk full",
                BOB + " RESOLVED DiskFull on db1: Disk full");
      } finally {
        manager.destroyForcibly().waitFor();
      }
      Path metrics =
          Files.writeString(
              folder.resolve("metrics"), api.call("operator", "metrics", null).body());
      assertThat(metrics).content().contains("textspool_gateway_up");
      Programs.run("sh", "-c", "\"$0\" check metrics <\"$1\"", promtool, metrics);
    }
  }

  @Test
  void aKillUnderIntakeLosesNoAnsweredMessageAndSplitsNoArray() throws Exception {
    serve("--url", gateway.url());
    Set<String> answered = ConcurrentHashMap.newKeySet();
    Set<String> cutOff = ConcurrentHashMap.newKeySet();
    ExecutorService clients = Executors.newCachedThreadPool();
    for (String kind : List.of("single a", "single b", "pair", "keyed a", "keyed b")) {
      clients.submit(
          () -> {
            for (int i = 0; ; i++) {
              String name = kind + " " + i;
              cutOff.add(name);
              post(name);
              answered.add(name);
              cutOff.remove(name);
            }
          });
    }
    await().until(() -> answered.size() > 60);
    server.kill();
    Threads.finish(clients);

    serve("--url", gateway.url());
    for (String name :
        Stream.concat(answered.stream(), cutOff.stream())
            .filter(name -> name.startsWith("keyed"))
            .toList()) {
      post(name);
      answered.add(name);
    }
    await()
        .until(
            () ->
                gateway.texts().containsAll(answered)
                    && queue.waiting().isEmpty()
                    && queue.query("SELECT id FROM message", row -> true).isEmpty());
    server.signal("TERM");
    server.finish().expect(0);
    // A message in flight at the kill goes again under its id, so it is ids that are counted.
    Map<String, Set<String>> ids =
        gateway.requests().stream()
            .collect(
                Collectors.groupingBy(
                    FakeGateway.Seen::text,
                    Collectors.mapping(seen -> seen.fields().get("id"), Collectors.toSet())));
    assertThat(ids)
        .allSatisfy(
            (name, itsIds) ->
                assertThat(itsIds).as(name).hasSize(name.startsWith("single") ? 1 : 2));
  }

  @Test
  void itOutlastsARefusedAccountReloadsAndLetsRequestsFinish() throws Exception {
    gateway.answer(request -> FakeGateway.Response.of(401, "no such account"));
    Path config = Files.writeString(folder.resolve("settings"), "");
    serve("--url", gateway.url(), "--config", config);
    post("single 1");
    await()
        .until(
            () ->
                gateway.requests().size() >= 2
                    && api.call("operator", "status", null).body().contains("no such account"));
    assertThat(cli.run(on("status"), "--check").out()).contains("no such account");
    assertThat(api.call("operator", "executions", null).body()).contains("STARTED");
    for (String route : List.of("executions", "executions/1/stop", "executions/1/restart")) {
      assertProblem(api.call("operator", route, ""), 409);
    }
    gateway.answer(request -> FakeGateway.Response.OK);
    awaitAccepted(1);

    Files.writeString(config, "textspool.recipients.team=" + BOB);
    server.signal("HUP");
    await()
        .until(
            () ->
                api.call("operator", "messages", TestQueue.json("team", "to the list")).statusCode()
                    == 201);
    awaitAccepted(2);

    String body = TestQueue.json(ANN, "late");
    try (Socket client = new Socket("127.0.0.1", URI.create(api.base()).getPort())) {
      client
          .getOutputStream()
          .write(
              ("POST /api/messages HTTP/1.1\r\n"
                      + "Host: a\r\n"
                      + "Connection: close\r\n"
                      + "Expect: 100-continue\r\n"
                      + "Authorization: Bearer "
                      + password
                      + "\r\nContent-Length: "
                      + body.length()
                      + "\r\n\r\n")
                  .getBytes(UTF_8));
      assertThat(client.getInputStream().readNBytes(12)).asString(UTF_8).endsWith("100");
      server.signal("TERM");
      await()
          .until(
              () ->
                  api.call(null, "/health/ready", null).statusCode() == 503
                      && Files.readString(server.err()).contains("stopping;"));
      client.getOutputStream().write(body.getBytes(UTF_8));
      assertThat(client.getInputStream().readAllBytes()).asString(UTF_8).contains("201 Created");
    }
    server.finish().expect(0);
    assertThat(queue.waiting()).hasSize(1);
  }

  @Test
  void theNodesOfAGroupShareUsersAndKeys() throws Exception {
    try (Postgres postgres = new Postgres()) {
      serve("--url", gateway.url(), "--database", postgres.url());
      Cli.Child first = server;
      post("keyed 1");
      awaitAccepted(2);
      serve("--url", gateway.url(), "--database", postgres.url());
      post("keyed 1");
      post("single 1");
      await()
          .until(
              () ->
                  api.call("operator", "messages?state=sent", null).body().contains("\"total\":3"));
      assertThat(
              ApiClient.success(api.call("operator", "executions", null))
                  .getJsonArray("executions"))
          .isNotEmpty();
      for (Cli.Child node : List.of(first, server)) {
        node.signal("TERM");
        node.finish().expect(0);
      }
      assertThat(gateway.texts()).containsExactlyInAnyOrder("keyed 1", "keyed 1", "single 1");
      assertThat(queue.waiting()).isEmpty();
    }
  }

  private void serve(Object... options) throws Exception {
    server = cli.start("serve", "--queue", queue, "--listen", "127.0.0.1:0", List.of(options));
    await()
        .until(() -> Files.readString(server.out()).contains("/\n") || !server.process().isAlive());
    Matcher url = Pattern.compile("http://\\S+").matcher(Files.readString(server.out()));
    assertThat(url.find()).as(Files.readString(server.err())).isTrue();
    api = new ApiClient(url.group(), user -> password);
  }

  private void post(String name) throws IOException, InterruptedException {
    String body =
        name.startsWith("single")
            ? TestQueue.json(ANN, name)
            : "[" + TestQueue.json(ANN, name) + "," + TestQueue.json(BOB, name) + "]";
    ApiClient.success(
        api.call(
            "operator",
            "messages",
            body,
            name.startsWith("keyed") ? "Idempotency-Key" : "X-Name",
            name));
  }
}
