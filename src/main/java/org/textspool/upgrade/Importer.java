package org.textspool.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.QueueSecret;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Printable;

/** Reads old records, and writes what becomes of them in short transactions. */
final class Importer {
  private static final Pattern DAILY = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(\\..+)?\\.jsonl");
  private static final int AT_ONCE = 1000;
  private static final int BETWEEN_REPORTS = 100_000;

  private final QueueLayout layout;
  private final Database database;
  private final Instant now;
  private final Consumer<String> announce;
  private final List<Database.Change> pending = new ArrayList<>();
  private long done;

  Importer(QueueLayout layout, Database database, Instant now, Consumer<String> announce) {
    this.layout = layout;
    this.database = database;
    this.now = now;
    this.announce = announce;
  }

  QueueLayout layout() {
    return layout;
  }

  Instant now() {
    return now;
  }

  void announce(String news) {
    announce.accept(Printable.line(news));
  }

  /** The change runs later, behind all that were given before it. */
  void write(Database.Change change) throws IOException {
    pending.add(change);
    if (pending.size() == AT_ONCE) {
      commit(Database.Durability.LAZY);
    }
    if (++done % BETWEEN_REPORTS == 0) {
      announce("upgrading the queue: " + done + " records so far");
    }
  }

  void update(String sql, @Nullable Object... values) throws IOException {
    write(tx -> tx.update(sql, values));
  }

  /** What a plain hash of the old records is stored as. */
  String keyed(String hash) throws IOException {
    return database.read(tx -> QueueSecret.of(tx).hex(hash));
  }

  /** Sees all that has been given to {@link #write}. */
  <T> T read(Database.Work<T> work) throws IOException {
    commit(Database.Durability.LAZY);
    return database.read(work);
  }

  void commit(Database.Durability durability) throws IOException {
    database.change(
        durability,
        tx -> {
          for (Database.Change change : pending) {
            change.in(tx);
          }
          // A commit that changes nothing is not synced.
          tx.update("UPDATE queue SET version = version");
        });
    pending.clear();
  }

  /** Names a record at which the step throws a {@link RuntimeException}, and answers false. */
  boolean parse(String place, String text, IOConsumer<JsonObject> step) throws IOException {
    try {
      step.accept(JsonText.parse(text).orElseThrow());
      return true;
    } catch (RuntimeException e) {
      announce(place + " is damaged");
      return false;
    }
  }

  /** For a file that holds one object, if it exists. */
  void object(Path file, IOConsumer<JsonObject> step) throws IOException {
    if (Files.isRegularFile(file)) {
      parse(file.toString(), new String(Files.readAllBytes(file), UTF_8), step);
    }
  }

  /** For a file with an object in each line. */
  void objects(Path file, IOConsumer<JsonObject> step) throws IOException {
    lines(file, line -> parse(line.place(), line.text(), step));
  }

  /** The last line counts without its end too. */
  static void lines(Path file, IOConsumer<LineReader.Line> step) throws IOException {
    if (Files.exists(file)) {
      try (LineReader lines = new LineReader(file)) {
        for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
          step.accept(line);
        }
      }
    }
  }

  /** The entries of a folder of records, without drafts. They may be too many for a list. */
  void files(String folder, IOConsumer<Path> step) throws IOException {
    files(layout.state(folder), step);
  }

  static void files(Path folder, IOConsumer<Path> step) throws IOException {
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*")) {
        for (Path file : files) {
          step.accept(file);
        }
      }
    }
  }

  /** The oldest first. */
  List<Path> dailyFiles(String folder) throws IOException {
    return Disk.list(layout.state(folder)).stream()
        .filter(file -> dayOf(file).isPresent())
        .toList();
  }

  static Optional<LocalDate> dayOf(Path file) {
    Matcher name = DAILY.matcher(nameOf(file));
    try {
      return name.matches() ? Optional.of(LocalDate.parse(name.group(1))) : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
