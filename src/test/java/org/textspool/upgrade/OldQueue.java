package org.textspool.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import org.textspool.app.Stores;
import org.textspool.app.Wiring;
import org.textspool.settings.Settings;
import org.textspool.settings.Sources;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Postgres;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Time;

/** What {@code scripts/make-old-queues} had an earlier commit write, unpacked. */
record OldQueue(Path folder) {
  static OldQueue unpack(String name, Path parent) throws Exception {
    Path folder = Files.createTempDirectory(parent, name);
    Programs.run("tar", "-xf", "src/test/resources/old-queues/" + name + ".tar.gz", "-C", folder);
    return new OldQueue(folder);
  }

  TestQueue queue() {
    return new TestQueue(folder.resolve("queue"));
  }

  Path state(String name) {
    return folder.resolve("queue/.textspool").resolve(name);
  }

  String fact(String name) throws IOException {
    return JsonText.read(folder.resolve("facts.json")).orElseThrow().getString(name);
  }

  /** The lines of {@code gateway.jsonl} or {@code hooks.jsonl}. */
  List<JsonObject> seenBy(String peer) throws IOException {
    return Files.readAllLines(folder.resolve(peer + ".jsonl")).stream()
        .map(line -> JsonText.parse(line).orElseThrow())
        .toList();
  }

  /** The id under which the earlier commit sent this text. */
  String idOf(String text) throws IOException {
    return seenBy("gateway").stream()
        .filter(request -> request.getString("text").equals(text))
        .findFirst()
        .orElseThrow()
        .getString("id");
  }

  /** Its clock stands at the moment of the kill. */
  Drainer drainer(FakeGateway gateway) throws IOException {
    Drainer drainer =
        new Drainer(queue(), gateway.url()).set("in-doubt", "hold").set("history", "forever");
    drainer.clock.set(OffsetDateTime.parse(fact("time")).toInstant());
    return drainer;
  }

  /**
   * Replaces all that the server has with the group's tables, as they are once its nodes are dead.
   */
  void loadInto(Postgres server) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(server.url());
        Statement sql = connection.createStatement()) {
      sql.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
      sql.execute(Files.readString(folder.resolve("group.sql")));
      sql.execute("UPDATE public.textspool_node SET heartbeat = now() - interval '1 hour'");
    }
  }

  void edit(String name, UnaryOperator<String> change) throws IOException {
    String before = Files.readString(state(name));
    assertThat(change.apply(before)).isNotEqualTo(before);
    Files.writeString(state(name), change.apply(before));
  }

  /** Adds a copy of a message's last journal line, changed. */
  void journal(String id, UnaryOperator<String> change) throws IOException {
    String json =
        change.apply(
            Files.readAllLines(state("journal")).stream()
                .filter(line -> line.contains(id))
                .reduce((first, last) -> last)
                .orElseThrow()
                .substring(9));
    CRC32 crc = new CRC32();
    crc.update(json.getBytes(UTF_8));
    edit(
        "journal",
        text -> text + HexFormat.of().toHexDigits((int) crc.getValue()) + " " + json + "\n");
  }

  String historyFile() throws IOException {
    return "history/" + Disk.list(state("history")).get(0).getFileName();
  }

  /** Upgrades it without sending, and gives what the operator was told. */
  List<String> upgrade() throws IOException {
    List<String> news = new ArrayList<>();
    try (Stores stores = new Stores(false, news::add)) {
      Supplier<Settings> sources =
          () -> Sources.layered(Map.of("queue", queue().toString()), Map.of());
      new Wiring(sources.get(), sources, Time.SYSTEM, stores).openStore();
    }
    return news;
  }
}
