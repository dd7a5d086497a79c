package org.textspool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The index of the history: a summary of each block of some hundred lines. A search reads only the
 * blocks that may match, and whatever was written after the last block, so it is never out of date.
 */
record HistoryBlocks(IndexFile db) {
  /** Expired refs are overwritten, and not merely left in free pages. */
  static final String SCHEMA =
      """
      PRAGMA foreign_keys = ON;
      PRAGMA secure_delete = ON;
      CREATE TABLE IF NOT EXISTS log(name TEXT PRIMARY KEY, end INTEGER, seal INTEGER);
      CREATE TABLE IF NOT EXISTS block(id INTEGER PRIMARY KEY, log REFERENCES log ON DELETE CASCADE,
        start INTEGER, end INTEGER, first INTEGER, last INTEGER);
      CREATE TABLE IF NOT EXISTS terms(block INTEGER PRIMARY KEY REFERENCES block ON DELETE CASCADE, hashes);
      CREATE TABLE IF NOT EXISTS refs(block INTEGER PRIMARY KEY REFERENCES block ON DELETE CASCADE, folded);
      CREATE TABLE IF NOT EXISTS events(block INTEGER REFERENCES block ON DELETE CASCADE, event TEXT,
        lines INTEGER, PRIMARY KEY (block, event)) WITHOUT ROWID;
      CREATE TABLE IF NOT EXISTS tally(block INTEGER REFERENCES block ON DELETE CASCADE, quarter INTEGER,
        event TEXT, gateway TEXT, country TEXT, lines INTEGER, segments INTEGER, without INTEGER,
        PRIMARY KEY (block, quarter, event, gateway, country)) WITHOUT ROWID;
      """;

  /** How far each file is indexed. One that has expired, shrunk or been replaced is left out. */
  Map<String, Long> ends(List<HistoryFile> files) throws IOException {
    Map<String, Long> ends = new HashMap<>();
    for (HistoryFile file : files) {
      db.visit(
          "SELECT end, seal FROM log WHERE name = ?",
          row -> {
            if (file.seal(row.getLong(1)) == row.getLong(2)) {
              ends.put(file.name(), row.getLong(1));
            }
            return false;
          },
          file.name());
    }
    return ends;
  }

  /** The parts of the files that can have such events, of any kind if none is named. */
  List<Stretch> stretches(List<HistoryFile> files, Set<String> events, Filter filter)
      throws IOException {
    Map<String, Long> ends = ends(files);
    Map<String, HistoryFile> indexed = new HashMap<>();
    List<Stretch> stretches = new ArrayList<>();
    for (HistoryFile file : files) {
      long end = ends.getOrDefault(file.name(), 0L);
      if (end > 0) {
        indexed.put(file.name(), file);
      }
      if (end < file.size()) {
        stretches.add(Stretch.rest(file, end));
      }
    }
    Set<Long> possible = possible(filter);
    Period period = filter.period();
    String kinds =
        events.isEmpty() ? "" : " WHERE event IN (?" + ", ?".repeat(events.size() - 1) + ")";
    db.visit(
        "SELECT id, log, start, end, first, last, lines FROM block JOIN (SELECT block AS id,"
            + " sum(lines) AS lines FROM events"
            + kinds
            + " GROUP BY block) USING (id)",
        row -> {
          long id = row.getLong(1);
          HistoryFile file =
              possible == null || possible.contains(id) ? indexed.get(row.getString(2)) : null;
          Instant first = Instant.ofEpochSecond(0, row.getLong(5));
          Instant last = Instant.ofEpochSecond(0, row.getLong(6));
          if (file != null && period.overlaps(first, last)) {
            boolean whole = !filter.isNarrow() && period.contains(first) && period.contains(last);
            stretches.add(
                new Stretch(
                    file,
                    row.getLong(3),
                    row.getLong(4),
                    first,
                    last,
                    id,
                    whole ? row.getLong(7) : Stretch.UNKNOWN));
          }
          return true;
        },
        events.toArray());
    return stretches;
  }

  void addTally(long block, Tally tally) throws IOException {
    db.visit(
        "SELECT quarter, event, gateway, country, lines, segments, without FROM tally WHERE block ="
            + " ?",
        row -> {
          tally.add(
              new Tally.Key(row.getLong(1), row.getString(2), row.getString(3), row.getString(4)),
              new Amount(row.getLong(5), row.getLong(6), row.getLong(7)));
          return true;
        },
        block);
  }

  /** Null if the filter has nothing that rules a block out. One of its parts is enough. */
  private @Nullable Set<Long> possible(Filter filter) throws IOException {
    Query query = filter.query();
    if (!filter.names().isEmpty()) {
      return withTerm(filter.names().stream());
    }
    if (filter.ref() != null) {
      return withRef(filter.ref());
    }
    if (filter.to() != null) {
      return withTerm(Stream.of(filter.to().address()));
    }
    if (query == null) {
      return null;
    }
    Set<Long> blocks =
        withTerm(Stream.concat(Stream.of(query.text()), query.numberTerm().stream()));
    blocks.addAll(withRef(query.text()));
    return blocks;
  }

  private Set<Long> withTerm(Stream<String> terms) throws IOException {
    int[] hashes = terms.mapToInt(BlockSummary::hash).toArray();
    Set<Long> blocks = new HashSet<>();
    db.visit(
        "SELECT block, hashes FROM terms WHERE length(hashes) > 0",
        row -> {
          if (BlockSummary.hasAny(row.getBytes(2), hashes)) {
            blocks.add(row.getLong(1));
          }
          return true;
        });
    return blocks;
  }

  private Set<Long> withRef(String part) throws IOException {
    return new HashSet<>(
        db.query(
            "SELECT block FROM refs WHERE instr(folded, ?)",
            row -> row.getLong(1),
            (Object) Query.fold(part).getBytes(UTF_8)));
  }
}
