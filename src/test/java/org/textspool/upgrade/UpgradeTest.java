package org.textspool.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.hooks.HookEvent;
import org.textspool.job.Report;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.QueueSecret;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/** The queues of both earlier commits go on where they were killed. */
class UpgradeTest {
  private static final List<String> BACKLOG =
      List.of("backlog 0", "backlog 1", "backlog 2", "backlog 3", "backlog 4");

  @TempDir Path folder;
  @AutoClose final FakeGateway gateway = new FakeGateway();

  @ParameterizedTest
  @ValueSource(strings = {"4f617cc", "93a96d6"})
  void aQueueGoesOnWhereItStopped(String commit) throws Exception {
    OldQueue old = OldQueue.unpack(commit + "-alone", folder);
    try (Drainer drainer = old.drainer(gateway)) {
      goesOn(old, drainer);
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"4f617cc", "93a96d6"})
  void aGroupsQueueGoesOnOnceItsNodesHaveStopped(String commit) throws Exception {
    OldQueue old = OldQueue.unpack(commit + "-group", folder);
    try (Postgres server = new Postgres();
        Connection connection = DriverManager.getConnection(server.url());
        Statement sql = connection.createStatement();
        Drainer drainer =
            old.drainer(gateway).set("database", server.url()).set("group-lease", "1m")) {
      assertThatThrownBy(drainer.wiring()::openStore).hasMessageContaining("in another database");
      old.loadInto(server);
      sql.execute("UPDATE textspool_node SET heartbeat = now()");
      assertThatThrownBy(drainer.wiring()::openStore)
          .hasMessageContaining("on node uses it with an earlier release");
      assertThat(old.state("format")).hasContent("1");
      old.loadInto(server);
      Path index =
          Files.createDirectories(
              new OldGroup(null, Files.readString(old.state("group")).strip()).indexFolder());
      Files.writeString(index.resolve("history-2.db"), TestQueue.ANN);

      Path optOuts = old.state("opt-outs.jsonl");
      String whole = Files.exists(optOuts) ? Files.readString(optOuts) : "";
      Files.writeString(optOuts, whole + "This cuts the first try off near its end.");
      assertThatThrownBy(drainer.wiring()::openStore).hasMessageContaining("mend or remove");
      Files.writeString(optOuts, whole);

      goesOn(old, drainer);

      assertThat(index).doesNotExist();
      assertThat(
              sql.executeQuery(
                      "SELECT id FROM textspool_queue UNION SELECT id FROM textspool_attempt")
                  .next())
          .isFalse();
    }
  }

  private void goesOn(OldQueue old, Drainer drainer) throws Exception {
    boolean served = Files.exists(old.state("users"));
    List<String> inFlight =
        old.seenBy("gateway").stream()
            .filter(request -> request.getString("text").startsWith("hang"))
            .map(request -> request.getString("id"))
            .toList();
    Database database = opensWithItsHistory(old, drainer);
    if (served) {
      keepsWhatWasServed(old, database);
      drainer.set("recipient-rate", "2/24h");
    }

    Report report = drainer.run();

    assertThat(gateway.texts()).containsAll(BACKLOG).contains("refuse this too").hasSize(6);
    assertThat(report.counts().inDoubt()).isEqualTo(inFlight.size());
    drainer.clock.advance("2h");
    drainer.run();
    assertThat(gateway.texts()).hasSize(7).last().isEqualTo("fault for now");
    for (String text : List.of("refuse this too", "fault for now")) {
      assertThat(
              column(
                  database,
                  "SELECT attempt AS x FROM event WHERE kind = 'sent' AND message = '"
                      + old.idOf(text)
                      + "'"))
          .singleElement()
          .satisfies(attempt -> assertThat(Integer.parseInt(attempt)).isGreaterThan(1));
    }
    List<String> held = new ArrayList<>(inFlight);
    held.add(old.idOf("cut and held"));
    if (served) {
      // A receipt had come for one of those in flight.
      held.set(held.indexOf(old.idOf("hang 0")), old.idOf("cut and waiting"));
      assertThat(
              column(
                  database,
                  "SELECT kind AS x FROM event WHERE message = '" + old.idOf("hang 0") + "'"))
          .contains("sent", "delivered");
    }
    assertThat(
            column(
                database,
                "SELECT id AS x FROM message WHERE state = 'held' AND in_doubt = 1 AND bound_to ="
                    + " 'default'"))
        .containsExactlyInAnyOrderElementsOf(held);
    assertThat(old.queue().held()).hasSize(held.size() + 1).contains("paused.json");
    assertThat(old.queue().failed()).containsExactly("failed.json", "junk.json");
    assertThat(old.queue().waiting())
        .containsExactlyElementsOf(
            served ? List.of("limited-2.json", "scheduled.json") : List.of("scheduled.json"));
    assertThat(old.state("format")).hasContent("2");
    assertThat(Disk.list(old.state("")).stream().map(path -> path.getFileName().toString()))
        .allMatch(
            name ->
                name.matches("claimed|format|group|lock|opening|(executions|textspool)\\.db.*"));
  }

  private Database opensWithItsHistory(OldQueue old, Drainer drainer) throws Exception {
    List<String> history = new ArrayList<>();
    for (Path file : Disk.list(old.state("history"))) {
      history.addAll(Files.readAllLines(file));
    }
    long sentBefore = history.stream().filter(line -> line.contains("\"event\":\"sent\"")).count();
    Database database = drainer.wiring().openStore().database();
    assertThat(
            database.<List<String>>read(
                tx ->
                    tx.query(
                        "SELECT * FROM event", row -> JsonText.line(Events.read(row)::writeTo))))
        .containsExactlyInAnyOrderElementsOf(
            database.<List<String>>read(tx -> keyed(history, QueueSecret.of(tx))));
    assertThat(column(database, "SELECT sum(total) AS x FROM counter WHERE kind = 'sent'"))
        .containsExactly(String.valueOf(sentBefore));
    return database;
  }

  private static List<String> keyed(List<String> history, QueueSecret secret) {
    Pattern plain = Pattern.compile("textSha256\":\"(\\w+)");
    return history.stream()
        .map(
            line ->
                plain.matcher(line).replaceAll(hash -> "textHash\":\"" + secret.hex(hash.group(1))))
        .toList();
  }

  private static void keepsWhatWasServed(OldQueue old, Database database) throws IOException {
    assertThat(column(database, "SELECT number AS x FROM opt_out WHERE in_force = 1"))
        .containsExactlyInAnyOrder("+12025550120", "+12025550121");
    assertThat(column(database, "SELECT text AS x FROM reply"))
        .containsExactly("Thank you", "STOP", "STOP", "START");
    assertThat(column(database, "SELECT sender AS x FROM reply_part"))
        .hasSize(5)
        .containsOnlyOnce("+12025550123");
    assertThat(column(database, "SELECT message AS x FROM delivery WHERE state = 'sent'"))
        .containsExactlyInAnyOrder(old.idOf("outstanding"), old.idOf("posted"));
    assertThat(
            column(
                database,
                "SELECT password_sha256 AS x FROM account WHERE name = 'shop' AND role = 'sender'"))
        .containsExactly(Sha256.hex(old.fact("password").getBytes(StandardCharsets.UTF_8)));
    assertThat(column(database, "SELECT answer AS x FROM request_key"))
        .containsExactly(old.fact("answer"));
    String plain = Sha256.hex("outstanding".getBytes(StandardCharsets.UTF_8));
    assertThat(column(database, "SELECT text_hash AS x FROM event WHERE text_hash IS NOT NULL"))
        .contains(database.<String>read(tx -> QueueSecret.of(tx).hex(plain)))
        .doesNotContain(plain);
    assertThat(column(database, "SELECT data AS x FROM outbox"))
        .anyMatch(data -> data.contains("textHash"))
        .noneMatch(data -> data.contains("textSha256") || data.contains(plain));
    assertThat(column(database, "SELECT name AS x FROM gateway")).contains("default");
    List<String> taken =
        old.seenBy("hooks").stream()
            .filter(event -> event.getString("hook").equals("well"))
            .map(event -> event.getString("id"))
            .distinct()
            .toList();
    // The last retry came after the kill.
    assertThat(column(database, "SELECT type AS x FROM outbox WHERE hook = 'well'"))
        .containsExactly("message.retried");
    assertThat(
            column(database, "SELECT data AS x FROM outbox WHERE hook = 'down'").stream()
                .map(data -> HookEvent.of(data).id()))
        .containsAll(taken)
        .hasSize(taken.size() + 1);
    assertThat(
            column(
                database, "SELECT type AS x FROM outbox WHERE hook = 'picky' AND state = 'aside'"))
        .hasSize(3)
        .containsOnly("message.failed");
  }

  @Test
  void keysLimitsAndOptOutsStillHold() throws Exception {
    OldQueue old = OldQueue.unpack("93a96d6-alone", folder);
    TestQueue queue = old.queue();
    queue.put(
        "again.json",
        "{\"to\":\"+12025550108\",\"text\":\"sent under a key\",\"dedupKey\":\"order-8\"}");
    queue.put(
        "back.json", "{\"to\":\"+12025550109\",\"text\":\"dropped\",\"dedupKey\":\"order-9\"}");
    queue.put(
        "corrected.json", "{\"to\":\"+12025550108\",\"text\":\"other\",\"dedupKey\":\"order-8\"}");
    queue.put("repeat.json", TestQueue.json("+12025550101", "sent at first"));
    queue.put("stopped.json", TestQueue.json("+12025550121", "unwanted"));
    try (Drainer drainer = old.drainer(gateway)) {
      long spent =
          drainer
              .wiring()
              .openStore()
              .database()
              .read(tx -> tx.number("SELECT sum(amount) FROM allowance WHERE spent_at = 0"));
      drainer
          .set("repeat-window", "1d")
          .set("recipient-rate", "2/24h")
          .set("time-zone", "UTC")
          .set("daily-limit", String.valueOf(spent + 2));

      assertThat(drainer.run().counts().duplicate()).isEqualTo(3);

      assertThat(spent).isPositive();
      assertThat(gateway.texts()).hasSize(2).doesNotContain("limited 2");
      assertThat(queue.held()).contains("corrected.json");
      assertThat(queue.failed()).contains("stopped.json");
    }
  }

  private static List<String> column(Database database, String query) throws IOException {
    return database.read(tx -> tx.query(query, row -> row.text("x")));
  }
}
