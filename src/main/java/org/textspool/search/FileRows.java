package org.textspool.search;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.Attempts;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;
import org.textspool.util.JsonText;

/** The index's row for each message file: what is searched and counted by, and never the text. */
record FileRows(IndexFile db, QueueScan scan) {
  private static final String COLUMNS =
      """
      (key INTEGER PRIMARY KEY, state TEXT, send_at INTEGER, modified INTEGER, name TEXT,
       shown_name TEXT, original_name TEXT, id TEXT, recipient TEXT, folded_ref TEXT, ref TEXT,
       priority TEXT, since INTEGER, due_at INTEGER, signature INTEGER, kind TEXT,
       folded_reason TEXT, reason TEXT, past TEXT);
      """;

  /**
   * Rows gather in {@code staged}, since writing them in the order of their keys is far quicker.
   */
  static final String SCHEMA =
      "CREATE TABLE IF NOT EXISTS file"
          + COLUMNS
          + "CREATE TEMP TABLE staged"
          + COLUMNS.replace(" PRIMARY KEY", "")
          + "CREATE TABLE IF NOT EXISTS sweep(folder TEXT PRIMARY KEY, began INTEGER, stamp TEXT,"
          + " files INTEGER);";

  private static final List<String> INDEXES =
      List.of(
          "by_time ON file(modified, name, state, send_at)",
          "by_age ON file(state, priority, since, send_at, due_at)",
          "by_reason ON file(kind, state, send_at, modified) WHERE kind IS NOT NULL");

  /** Times that a file can name reach beyond what nanoseconds in a long can. */
  static long micros(Instant time) {
    return TimeUnit.MICROSECONDS.convert(sinceEpoch(time));
  }

  static long nanos(Instant time) {
    return TimeUnit.NANOSECONDS.convert(sinceEpoch(time));
  }

  static Instant ofMicros(long micros) {
    return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
  }

  /**
   * @param item in the state that it has once its send time has come
   * @param tried whether the journal had a part in it, which the file alone cannot give back
   */
  void stage(StoredMessage item, long signature, boolean tried) throws IOException {
    Message message = item.message();
    String ref = message == null ? null : message.ref();
    Instant sendAt = item.state().isShelved() ? null : item.sendAt();
    Instant dueAt = item.dueAt();
    String name = item.name().escaped();
    db.change(
        "INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        Folder.of(item.state()).key(item.name()),
        item.state().name(),
        sendAt == null ? 0 : micros(sendAt),
        item.version().modifiedNanos(),
        name,
        unless(name, item.name().toString()),
        unless(name, item.file()),
        item.id(),
        item.to(),
        ref == null ? null : Query.fold(ref),
        ref,
        item.priority().name(),
        micros(item.waitingSince()),
        dueAt == null ? null : micros(dueAt),
        signature,
        Reasons.kindOf(item),
        Query.fold(item.reason()),
        item.reason(),
        !tried
            ? null
            : JsonText.line(
                json -> {
                  item.attempts().writeTo(json);
                  JsonText.optional(json, "dueAt", dueAt);
                }));
  }

  /** Only within a write. */
  void storeStaged() throws IOException {
    db.change("INSERT OR REPLACE INTO file SELECT * FROM staged ORDER BY key");
    db.change("DELETE FROM staged");
  }

  /** Left until the rows are there, since sorting once beats a million scattered inserts. */
  void createIndexes() throws IOException {
    for (String index : INDEXES) {
      db.change("CREATE INDEX IF NOT EXISTS " + index);
    }
  }

  boolean has(Folder folder, FileName name) throws IOException {
    return !db.query("SELECT 1 FROM file WHERE key = ?", row -> true, folder.key(name)).isEmpty();
  }

  void delete(long key) throws IOException {
    db.change("DELETE FROM file WHERE key = ?", key);
  }

  /** Reads the row's file again. Empty if that has gone. */
  Optional<StoredMessage> load(long key) throws IOException {
    List<StoredMessage> found = new ArrayList<>();
    db.visit(
        "SELECT state, name, modified, past, id, reason FROM file WHERE key = ?",
        row -> {
          MessageState state = MessageState.valueOf(row.getString("state"));
          StoredMessage item =
              scan.look(Folder.of(state), new FileName(row.getString("name"))).orElse(null);
          String past = row.getString("past");
          if (item != null
              && past != null
              && item.version().modifiedNanos() == row.getLong("modified")) {
            JsonObject json = JsonText.parse(past).orElse(JsonValue.EMPTY_JSON_OBJECT);
            item =
                new StoredMessage(
                    state,
                    item.name(),
                    item.version(),
                    row.getString("id"),
                    item.message(),
                    row.getString("reason"),
                    Attempts.from(json),
                    JsonText.instant(json, "dueAt"));
          }
          return item != null && found.add(item);
        },
        key);
    return found.stream().findFirst();
  }

  private static Duration sinceEpoch(Instant time) {
    return Duration.ofSeconds(time.getEpochSecond(), time.getNano());
  }

  private static @Nullable String unless(String usual, String value) {
    return value.equals(usual) ? null : value;
  }
}
