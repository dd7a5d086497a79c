package org.textspool.group;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.textspool.message.FileName;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Journal;
import org.textspool.spool.JournalEntry;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * The journal as one row for each message.
 *
 * <p>Guarantee: an entry is kept once its statement has committed. Each write shares a lock on the
 * writer's own row in {@code textspool_node}, so it comes wholly before a takeover or fails.
 */
final class SqlJournal implements Journal {
  private static final String MEMBER =
      "WITH member AS (SELECT token FROM textspool_node WHERE token = ? FOR KEY SHARE)";
  private static final int ROUNDS_BETWEEN_SWEEPS = 3600;

  private final Database database;
  private final String queue;
  private final String token;
  private final List<Path> folders;
  private long rounds;

  /**
   * @param folders those whose renames and deletions the entries rely on
   */
  SqlJournal(Database database, String queue, String token, List<Path> folders) {
    this.database = database;
    this.queue = queue;
    this.token = token;
    this.folders = folders;
  }

  static List<JournalEntry> read(Database database, String queue) throws IOException {
    return database.query(
        "SELECT entry FROM textspool_attempt WHERE queue = ?", SqlJournal::entry, queue);
  }

  @Override
  public void record(JournalEntry entry) throws IOException {
    fenced(
        """
        INSERT INTO textspool_attempt AS old
        SELECT ?, ?, token, nullif(?, ''), ?, ?, now() FROM member
        ON CONFLICT (queue, id) DO UPDATE
        SET node = excluded.node, waiting_as = excluded.waiting_as, requests = excluded.requests,
          entry = excluded.entry, written = excluded.written
        WHERE excluded.requests >= old.requests\
        """,
        entry.id(),
        entry.isWaiting() ? place(entry.name(), entry.content().version()) : "",
        entry.attempts().requests(),
        entry.toJson());
  }

  /** The statement of {@link #record} sees to that. */
  @Override
  public void recordUnlessOvertaken(JournalEntry entry) throws IOException {
    record(entry);
  }

  @Override
  public void sync() throws IOException {
    for (Path folder : folders) {
      Disk.sync(folder);
    }
  }

  @Override
  public void forget(String id) throws IOException {
    fenced("DELETE FROM textspool_attempt USING member WHERE queue = ? AND id = ?", id);
  }

  @Override
  public void forgetIfStill(JournalEntry entry) throws IOException {
    fenced(
        "DELETE FROM textspool_attempt USING member WHERE queue = ? AND id = ? AND entry = ?",
        entry.id(),
        entry.toJson());
  }

  @Override
  public Optional<JournalEntry> find(String id) throws IOException {
    return first("id", id);
  }

  @Override
  public Optional<JournalEntry> waiting(FileName name, FileVersion version) throws IOException {
    return first("waiting_as", place(name, version));
  }

  @Override
  public void forEach(Visitor visitor) throws IOException {
    for (String after = ""; after != null; ) {
      List<JournalEntry> page =
          database.query(
              "SELECT entry FROM textspool_attempt WHERE queue = ? AND id > ? ORDER BY id LIMIT"
                  + " 1000",
              SqlJournal::entry,
              queue,
              after);
      for (JournalEntry entry : page) {
        visitor.visit(entry);
      }
      after = page.isEmpty() ? null : page.get(page.size() - 1).id();
    }
  }

  /** Sweeps up after nodes that died between deleting a file and forgetting it. */
  @Override
  public void maintain() throws IOException {
    if (++rounds % ROUNDS_BETWEEN_SWEEPS == 0) {
      database.change(
          "DELETE FROM textspool_attempt WHERE queue = ? AND waiting_as IS NULL"
              + " AND written < now() - interval '30 days'",
          queue);
    }
  }

  private Optional<JournalEntry> first(String column, String value) throws IOException {
    String sql =
        "SELECT entry FROM textspool_attempt WHERE queue = ? AND "
            + column
            + " = ? ORDER BY written DESC";
    return database.query(sql, SqlJournal::entry, queue, value).stream().findFirst();
  }

  private void fenced(String statement, Object... values) throws IOException {
    Object[] all = Stream.concat(Stream.of(token, queue), Arrays.stream(values)).toArray();
    if (!database.change(MEMBER + ", done AS (" + statement + ") SELECT 1 FROM member", all)) {
      throw Membership.evicted();
    }
  }

  private static String place(FileName name, FileVersion version) {
    return version.size() + "/" + version.modifiedNanos() + "/" + name.escaped();
  }

  private static JournalEntry entry(ResultSet row) throws SQLException {
    return JournalEntry.from(JsonText.parse(row.getString(1)).orElseThrow());
  }
}
