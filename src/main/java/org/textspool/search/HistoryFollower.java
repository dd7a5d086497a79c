package org.textspool.search;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Adds what is new in the history to {@link HistoryBlocks}, and removes what has expired. A file's
 * cursor moves in the same write as its block, so several can follow at once, and be killed.
 */
final class HistoryFollower {
  /** A file's short last block is indexed too, once nothing has been added for this long. */
  private static final Duration FINISHED = Duration.ofHours(1);

  private final HistoryBlocks blocks;
  private final IndexFile db;
  private final int blockBytes;
  private final Progress progress;
  private final Consumer<HistoryEntry> listener;
  private final Tally tally = new Tally();
  private long lines;

  HistoryFollower(
      HistoryBlocks blocks, int blockBytes, Progress progress, Consumer<HistoryEntry> listener) {
    this.blocks = blocks;
    this.db = blocks.db();
    this.blockBytes = blockBytes;
    this.progress = progress;
    this.listener = listener;
  }

  /** Writes nothing, and so waits for nobody, unless there is a block to add or to remove. */
  void catchUp(List<HistoryFile> files, Instant now) throws IOException {
    List<String> known = db.query("SELECT name FROM log", row -> row.getString(1));
    Map<String, Long> ends = blocks.ends(files);
    for (String name : known) {
      if (!ends.containsKey(name)) {
        db.change("DELETE FROM log WHERE name = ?", name);
      }
    }
    for (HistoryFile file : files) {
      long least = file.modified().plus(FINISHED).isBefore(now) ? 1 : blockBytes;
      for (long start = cursorOf(file); file.size() - start >= least; start = cursorOf(file)) {
        long end = file.endOfLines(start, blockBytes);
        if (end == start) {
          break;
        }
        add(file, start, end);
        progress.reached(lines, "lines of history");
      }
    }
  }

  private long cursorOf(HistoryFile file) throws IOException {
    return db.query(
            "SELECT coalesce(max(end), 0) FROM log WHERE name = ?",
            row -> row.getLong(1),
            file.name())
        .get(0);
  }

  private void add(HistoryFile file, long start, long end) throws IOException {
    BlockSummary summary = new BlockSummary();
    file.forEach(
        start,
        end,
        line -> true,
        entry -> {
          lines++;
          summary.add(entry);
          tally.add(entry);
          listener.accept(entry);
        });
    Map<Tally.Key, Amount> amounts = tally.take();
    long seal = file.seal(end);
    db.write(
        () -> {
          if (cursorOf(file) == start) {
            db.change(
                "INSERT INTO log VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET end = ?2, seal = ?3",
                file.name(),
                end,
                seal);
            db.change(
                "INSERT INTO block VALUES (NULL, ?, ?, ?, ?, ?)",
                file.name(),
                start,
                end,
                FileRows.nanos(summary.first()),
                FileRows.nanos(summary.last()));
            store(
                db.query("SELECT last_insert_rowid()", row -> row.getLong(1)).get(0),
                summary,
                amounts);
          }
        });
  }

  private void store(long block, BlockSummary summary, Map<Tally.Key, Amount> amounts)
      throws IOException {
    db.change("INSERT INTO terms VALUES (?, ?)", block, summary.terms());
    db.change("INSERT INTO refs VALUES (?, ?)", block, summary.refs());
    for (Map.Entry<String, Long> event : summary.events().entrySet()) {
      db.change("INSERT INTO events VALUES (?, ?, ?)", block, event.getKey(), event.getValue());
    }
    for (Map.Entry<Tally.Key, Amount> each : amounts.entrySet()) {
      Tally.Key key = each.getKey();
      Amount amount = each.getValue();
      db.change(
          "INSERT INTO tally VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          block,
          key.quarter(),
          key.event(),
          key.gateway(),
          key.country(),
          amount.messages(),
          amount.segments(),
          amount.withoutSegments());
    }
  }
}
