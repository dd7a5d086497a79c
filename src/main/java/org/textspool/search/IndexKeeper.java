package org.textspool.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.textspool.message.FileName;
import org.textspool.spool.MessageState;

/** One round of keeping the index fresh, for a process that stays. A small queue needs no index. */
public final class IndexKeeper {
  private static final Duration FOLLOW_EVERY = Duration.ofSeconds(5);

  /** Older lines are about files that a sweep has dealt with. */
  private static final Duration RECENT = Duration.ofHours(1);

  private static final int MOST_MENTIONED = 50_000;

  private final IndexPlace place;
  private final QueueScan scan;
  private final Throttle throttle;
  private final Set<FileName> mentioned = new HashSet<>();
  private Instant followed = Instant.EPOCH;

  /** Once the latch is open, a round ends with an {@link java.io.InterruptedIOException}. */
  public IndexKeeper(IndexPlace place, QueueScan scan, CountDownLatch stop) {
    this.place = place;
    this.scan = scan;
    this.throttle = new Throttle(scan.store().layout().root(), scan.clock(), stop);
  }

  /** Tells commands that they have to refresh the index themselves from now on. */
  public static void resign(IndexPlace place) throws IOException {
    place.markUnkept();
  }

  public void round() throws IOException {
    if (!place.isUsable()) {
      return;
    }
    Set<Folder> large = place.largeFolders(EnumSet.allOf(MessageState.class));
    if (large.isEmpty()) {
      place.markUnkept();
      place.discard(place.files());
      followHistory(() -> {});
    } else {
      IndexFile.use(place.files(), FileRows.SCHEMA, db -> sweep(new FileRows(db, scan), large));
    }
    place.discardAbandoned(now());
    throttle.rest(large.isEmpty() ? () -> {} : this::markKept);
  }

  private boolean sweep(FileRows rows, Set<Folder> large) throws IOException {
    markKept();
    forgetDeparted(rows);
    for (Folder folder : large) {
      Sweep.Last last = Sweep.Last.of(folder, rows.db()).orElse(null);
      if (last == null || !last.stillServes(folder, scan)) {
        new Sweep(
                rows,
                folder,
                (done, unit) -> {
                  throttle.rest(this::markKept);
                  if (Duration.between(followed, now()).abs().compareTo(FOLLOW_EVERY) >= 0) {
                    forgetDeparted(rows);
                  }
                })
            .run();
      }
    }
    return true;
  }

  /** A sweep of a huge queue takes minutes, so the rows of what was sent meanwhile go at once. */
  private void forgetDeparted(FileRows rows) throws IOException {
    followHistory(this::markKept);
    Path root = scan.store().layout().root();
    List<FileName> gone =
        mentioned.stream().filter(name -> Files.notExists(name.in(root))).toList();
    mentioned.clear();
    if (!gone.isEmpty()) {
      rows.db()
          .write(
              () -> {
                for (FileName name : gone) {
                  rows.delete(Folder.QUEUE.key(name));
                }
              });
    }
  }

  private void followHistory(IndexFile.Work signOfLife) throws IOException {
    List<HistoryFile> files = HistoryFile.in(scan.store().layout());
    if (place.isLarge(files)) {
      Instant recent = now().minus(RECENT);
      IndexFile.use(
          place.history(),
          HistoryBlocks.SCHEMA,
          db -> {
            new HistoryFollower(
                    new HistoryBlocks(db),
                    place.blockBytes(),
                    (done, unit) -> throttle.rest(signOfLife),
                    entry -> note(entry, recent))
                .catchUp(files, now());
            return true;
          });
    } else {
      place.discard(place.history());
    }
    followed = now();
  }

  private void note(HistoryEntry entry, Instant recent) {
    String file = entry.text("file");
    if (file != null
        && entry.time().isAfter(recent)
        && mentioned.size() < MOST_MENTIONED
        && file.indexOf('\0') < 0) {
      mentioned.add(FileName.typed(file));
    }
  }

  private void markKept() throws IOException {
    place.markKept(now());
  }

  private Instant now() {
    return scan.clock().instant();
  }
}
