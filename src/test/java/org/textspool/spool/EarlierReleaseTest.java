package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.job.Counts;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** A queue that release 0.1.0 left behind when it was killed, alone and in a group. */
class EarlierReleaseTest extends Scene {
  private static final Path FIXTURES = Path.of("src/test/resources/release-0.1.0");

  @AutoClose private final FakeGateway spare = new FakeGateway();
  @AutoClose private Postgres postgres;

  @ParameterizedTest
  @ValueSource(strings = {"local", "group"})
  void itOpensWholeAndEachMessageGoesOnWhereItWas(String kind) throws Exception {
    Programs.run("tar", "--no-same-owner", "-xzf", FIXTURES.resolve(kind + ".tar.gz"), "-C", queue);
    if (kind.equals("group")) {
      postgres = new Postgres();
      try (Connection connection = DriverManager.getConnection(postgres.url())) {
        connection.createStatement().execute(Files.readString(FIXTURES.resolve("group.sql")));
      }
      drainer.set("database", postgres.url()).set("group-lease", "1s");
      cli.set("TEXTSPOOL_DATABASE", postgres.url()).set("TEXTSPOOL_GROUP_LEASE", "1s");
      await().until(() -> cli.run(on("status")).json().getJsonArray("nodes").isEmpty());
    }
    drainer
        .set("history", "forever")
        .set("fallback", "spare")
        .set("gateway.spare.url", spare.url());
    drainer.clock.set(
        Instant.parse(queue.history("sent").get(0).getString("time")).plusSeconds(7200));

    Map<String, JsonObject> before = new HashMap<>();
    cli.run(on("list"))
        .expect(0)
        .json()
        .getJsonArray("messages")
        .getValuesAs(JsonObject.class)
        .forEach(message -> before.put(message.getString("text"), message));
    assertThat(before.values())
        .extracting(message -> message.getString("text") + " " + message.getString("state"))
        .containsExactlyInAnyOrder(
            "waiting waiting",
            "retried waiting",
            "deferred deferred",
            "claimed sending",
            "held held",
            "failed failed");
    assertThat(cli.run(on("list"), "--sent").count("total")).isEqualTo(1);
    assertThat(
            cli.run(on("executions"))
                .json()
                .getJsonArray("executions")
                .getValuesAs(JsonObject.class))
        .extracting(execution -> execution.getString("status") + " " + execution.getInt("sent"))
        .containsExactly("FAILED 0", "COMPLETED 0", "COMPLETED 1");

    assertThat(drainer.run().counts()).isEqualTo(new Counts(4, 0, 0, 0, 1, 0, 0, 0, 0));
    assertThat(gateway.texts())
        .containsExactlyInAnyOrder("waiting", "retried", "claimed", "deferred");
    cli.run(on("retry"), "--all").expect(0);

    drainer.run();

    assertThat(gateway.texts()).hasSize(5).contains("failed");
    assertThat(spare.texts()).as("only the gateway that may have it").containsExactly("held");
    assertThat(Stream.concat(gateway.requests().stream(), spare.requests().stream()))
        .filteredOn(request -> !request.text().equals("waiting"))
        .allMatch(
            request ->
                request.fields().get("id").equals(before.get(request.text()).getString("id")));
  }
}
