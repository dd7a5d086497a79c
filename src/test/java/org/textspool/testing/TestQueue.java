package org.textspool.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.textspool.message.FileName;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Events;
import org.textspool.store.Row;
import org.textspool.store.Store;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** A queue folder, as producers write it and as a person would look into it. */
public record TestQueue(Path root) {
  public static final String ANN = "+12025550101";
  public static final String BOB = "+12025550102";

  private static final AtomicLong AGE_ORDER = new AtomicLong();
  private static final Instant SETTLED = Instant.now().minusSeconds(60);

  public static TestQueue in(Path folder) throws IOException {
    return new TestQueue(Files.createDirectories(folder.resolve("queue")));
  }

  /** Further members come as name, value, name, value. */
  public static String json(String to, String text, String... members) {
    return JsonText.line(
        json -> {
          json.write("to", to).write("text", text);
          for (int i = 0; i < members.length; i += 2) {
            json.write(members[i], members[i + 1]);
          }
        });
  }

  /** Writes NAME.json with its name as its text. */
  public Path add(String name, String to, String... members) throws IOException {
    return put(name + ".json", json(to, name, members));
  }

  public Path put(String name, String content) throws IOException {
    return put(FileName.typed(name), content.getBytes(UTF_8));
  }

  /** The file looks settled, and younger than every one before it. */
  public Path put(FileName name, byte[] content) throws IOException {
    Path draft = Files.write(root.resolve("." + UUID.randomUUID()), content);
    Files.setLastModifiedTime(
        draft, FileTime.from(SETTLED.plusNanos(1000 * AGE_ORDER.incrementAndGet())));
    return Files.move(draft, name.in(root), ATOMIC_MOVE);
  }

  /** Adds m1 to mN, and returns those texts. */
  public List<String> fill(int count) throws IOException {
    List<String> texts = IntStream.rangeClosed(1, count).mapToObj(i -> "m" + i).toList();
    for (int i = 0; i < count; i++) {
      add(texts.get(i), "+1202555%04d".formatted(100 + i % 90));
    }
    return texts;
  }

  public List<String> waiting() throws IOException {
    return names(root);
  }

  public List<String> failed() throws IOException {
    return names(root.resolve("failed"));
  }

  public List<String> held() throws IOException {
    return names(root.resolve("held"));
  }

  /**
   * Whether every file lies where its row says. An event is recorded before the file is moved, and
   * nobody can act on the message until the move is recorded too.
   */
  public boolean isAtRest() throws IOException {
    return query("SELECT id FROM message WHERE node IS NOT NULL", row -> true).isEmpty();
  }

  /** Takes a path such as failed/a.json. */
  public String reasonOf(String file) throws IOException {
    return JsonText.read(root.resolve(file + ".reason")).orElseThrow().getString("reason");
  }

  /** Oldest first. */
  public List<JsonObject> history(String event) throws IOException {
    return query(
        "SELECT * FROM event WHERE kind = ? ORDER BY seq",
        row -> JsonText.object(Events.read(row)::writeTo),
        event);
  }

  /** Reads the queue's database, a group's too. Empty if it has none yet. */
  public <T> List<T> query(String sql, Row.Reader<T> reader, Object... values) throws IOException {
    QueueLayout layout = new QueueLayout(root);
    if (!Files.exists(layout.state("format"))) {
      return List.of();
    }
    try (Store store =
        Files.exists(layout.groupMark())
            ? Postgres.storeOf(Files.readString(layout.groupMark()).strip())
            : Store.readOnly(layout.database())) {
      return store.database().read(tx -> tx.query(sql, reader, values));
    }
  }

  /** The texts that the history has under an event, for messages that {@link #add} wrote. */
  public List<String> recorded(String event) throws IOException {
    return history(event).stream()
        .map(line -> line.getString("file").replace(".json", ""))
        .toList();
  }

  /** Every byte under the queue, to search for what must not be stored. */
  public String everythingStored() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(file).append(Files.readString(file, ISO_8859_1));
      }
    }
    return all.toString();
  }

  @Override
  public String toString() {
    return root.toString();
  }

  private static List<String> names(Path folder) throws IOException {
    return Disk.list(folder).stream()
        .filter(Files::isRegularFile)
        .map(file -> FileName.of(file).original().toString())
        .filter(name -> !name.startsWith(".") && !name.endsWith(".reason"))
        .sorted()
        .toList();
  }
}
