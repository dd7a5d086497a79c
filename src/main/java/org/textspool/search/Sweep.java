package org.textspool.search;

import com.carrotsearch.hppc.LongLongHashMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.FileVersion;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.JournalView;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.RetryRequests;
import org.textspool.spool.StoredMessage;
import org.textspool.util.Sha256;

/**
 * Brings one folder's rows up to date. It opens only the files whose size, time, inode or record of
 * attempts has changed. Several may run at once: the last to end says as of when the rows are.
 */
final class Sweep {
  private static final int BATCH = 1000;
  private static final int MOST_STAGED = 250_000;

  /**
   * Matches no file. A change of permissions shows in no signature, so such a file is tried again.
   */
  private static final long UNREADABLE = 0;

  /** A folder's time is coarse, so a change within this of the last may leave it the same. */
  private static final Duration TICK = Duration.ofSeconds(2);

  private final FileRows rows;
  private final QueueScan scan;
  private final Folder folder;
  private final Progress progress;
  private final LongLongHashMap unseen = new LongLongHashMap();
  private long files;
  private long staged;

  /**
   * The last whole sweep of a folder.
   *
   * @param stamp changes when a file comes or goes; empty if that cannot be relied on
   */
  record Last(Instant began, String stamp, long files) {
    static Optional<Last> of(Folder folder, IndexFile db) throws IOException {
      return db
          .query(
              "SELECT began, stamp, files FROM sweep WHERE folder = ?",
              row -> new Last(FileRows.ofMicros(row.getLong(1)), row.getString(2), row.getLong(3)),
              folder.name())
          .stream()
          .findFirst();
    }

    boolean isWithin(Duration age, Instant now) {
      return !now.isBefore(began) && now.isBefore(began.plus(age));
    }

    /**
     * Only a sweep finds a file that was edited in place, so one is due after a millisecond a file.
     */
    boolean stillServes(Folder folder, QueueScan scan) throws IOException {
      return isWithin(Duration.ofMillis(files), scan.clock().instant())
          && !stamp.isEmpty()
          && stamp.equals(stampOf(folder, scan));
    }
  }

  Sweep(FileRows rows, Folder folder, Progress progress) {
    this.rows = rows;
    this.scan = rows.scan();
    this.folder = folder;
    this.progress = progress;
  }

  void run() throws IOException {
    Instant began = scan.clock().instant();
    String stamp = stampOf(folder, scan);
    loadSignatures();
    try (JournalView journal = folder == Folder.QUEUE ? scan.journal() : QueueScan.noJournal()) {
      Set<String> claimed = scan.claimedIds();
      scan.walk(
          folder,
          (name, attributes) -> {
            JournalEntry entry =
                journal.waiting(name, QueueScan.versionOf(attributes)).orElse(null);
            if (entry == null || !claimed.contains(entry.id())) {
              visit(name, attributes, entry);
            }
            return false;
          });
    }
    long[] gone = unseen.keys().toArray();
    Arrays.sort(gone);
    rows.db()
        .write(
            () -> {
              rows.storeStaged();
              for (long key : gone) {
                rows.delete(key);
              }
              rows.createIndexes();
              rows.db()
                  .change(
                      "INSERT OR REPLACE INTO sweep VALUES (?, ?, ?, ?)",
                      folder.name(),
                      FileRows.micros(began),
                      stamp,
                      files);
            });
  }

  private void loadSignatures() throws IOException {
    for (long from = folder.firstKey(); from <= folder.lastKey(); ) {
      List<long[]> batch =
          rows.db()
              .query(
                  "SELECT key, signature FROM file WHERE key BETWEEN ? AND ? ORDER BY key LIMIT "
                      + 10 * BATCH,
                  row -> new long[] {row.getLong(1), row.getLong(2)},
                  from,
                  folder.lastKey());
      batch.forEach(row -> unseen.put(row[0], row[1]));
      from = 1 + (batch.isEmpty() ? folder.lastKey() : batch.get(batch.size() - 1)[0]);
      progress.reached(0, "files");
    }
  }

  private void visit(FileName name, BasicFileAttributes attributes, @Nullable JournalEntry entry)
      throws IOException {
    long key = folder.key(name);
    FileVersion version = QueueScan.versionOf(attributes);
    long signature =
        Sha256.firstLong(
            version.size()
                + "/"
                + version.modifiedNanos()
                + attributes.fileKey()
                + (entry == null ? reasonVersion(name) : entry.toJson()));
    if (unseen.get(key) != signature) {
      StoredMessage item = scan.read(folder, name, version, entry).orElse(null);
      if (item == null) {
        return;
      }
      boolean readable =
          item.message() != null || Files.isReadable(name.in(folder.in(scan.store().layout())));
      rows.stage(item, readable ? signature : UNREADABLE, entry != null);
      if (++staged % MOST_STAGED == 0) {
        rows.db()
            .write(
                () -> {
                  rows.storeStaged();
                  // These rows may be older than those of a sweep that began later and has ended.
                  rows.db().change("UPDATE sweep SET stamp = '' WHERE folder = ?", folder.name());
                });
      }
    }
    unseen.remove(key);
    if (++files % BATCH == 0) {
      progress.reached(files, "files");
    }
  }

  private String reasonVersion(FileName name) throws IOException {
    return folder == Folder.QUEUE
        ? ""
        : new DeadLetterFolder(folder.in(scan.store().layout())).reasonVersion(name).toString();
  }

  /** Every attempt moves a file. A retry of a deferred message moves none, but posts a request. */
  private static String stampOf(Folder folder, QueueScan scan) throws IOException {
    QueueLayout layout = scan.store().layout();
    StringBuilder stamp = new StringBuilder();
    for (Path place : List.of(folder.in(layout), new RetryRequests(layout).folder())) {
      Instant changed =
          Files.exists(place) ? Files.getLastModifiedTime(place).toInstant() : Instant.EPOCH;
      if (changed.plus(TICK).isAfter(scan.clock().instant())) {
        return "";
      }
      stamp.append(changed);
    }
    return stamp.toString();
  }
}
