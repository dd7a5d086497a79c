package org.textspool.search;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;

/**
 * Answers questions about a queue and its history, whatever their size. What is small is read, and
 * what is large is looked up in the index, which is built as needed. If the index cannot be used,
 * everything is read: that costs only time.
 */
public final class MessageIndex {
  private static final Set<MessageState> ALL = EnumSet.allOf(MessageState.class);

  /** Rows that are older than this are not served even while a keeper is at work on them. */
  private static final Duration STALEST = Duration.ofHours(1);

  private final IndexPlace place;
  private final QueueScan scan;
  private final Progress progress;

  public MessageIndex(IndexPlace place, QueueScan scan, Progress progress) {
    this.place = place;
    this.scan = scan;
    this.progress = progress;
  }

  public QueueCounts counts() throws IOException {
    return files(ALL, false, IndexedFiles::counts, Finder::counts);
  }

  public Listing<StoredMessage> items(Set<MessageState> states, Filter filter, Page page)
      throws IOException {
    return files(
        states,
        false,
        files -> files.items(filter, page),
        finder -> finder.items(states, filter, page));
  }

  /** All that match at this moment, as an action needs them. */
  public List<StoredMessage> current(Set<MessageState> states, Filter filter) throws IOException {
    return files(
            states,
            true,
            files -> files.items(filter, Page.ALL),
            finder -> finder.items(states, filter, Page.ALL))
        .shown();
  }

  /**
   * As {@link #current}, for a caller who can tell when it has all that it meant. If they are where
   * the index last saw them, no other file is checked.
   */
  public List<StoredMessage> picked(
      Set<MessageState> states, Filter filter, Predicate<List<StoredMessage>> areAll)
      throws IOException {
    Listing<StoredMessage> known = items(states, filter, Page.ALL);
    if (known.asOf() == null) {
      return known.shown();
    }
    List<StoredMessage> found = new Finder(scan).among(known.shown(), states, filter);
    return areAll.test(found) ? found : current(states, filter);
  }

  public Reasons reasons(Set<MessageState> states, Filter filter) throws IOException {
    return files(
        states, false, files -> files.reasons(filter), finder -> finder.reasons(states, filter));
  }

  <T> T history(IndexFile.Use<HistorySearch, T> question) throws IOException {
    List<HistoryFile> files = HistoryFile.in(scan.store().layout());
    try {
      if (!place.isLarge(files)) {
        place.discard(place.history());
      } else if (place.isUsable()) {
        return IndexFile.use(
            place.history(),
            HistoryBlocks.SCHEMA,
            db -> {
              HistoryBlocks blocks = new HistoryBlocks(db);
              new HistoryFollower(blocks, place.blockBytes(), progress, entry -> {})
                  .catchUp(files, scan.clock().instant());
              db.freeze();
              return question.apply(new HistorySearch(files, blocks));
            });
      }
    } catch (IndexException e) {
      report(e);
    } finally {
      progress.ended();
    }
    return question.apply(new HistorySearch(files, null));
  }

  private <T> T files(
      Set<MessageState> states,
      boolean current,
      IndexFile.Use<IndexedFiles, T> indexed,
      IndexFile.Use<Finder, T> plain)
      throws IOException {
    Set<Folder> large = place.largeFolders(states);
    try {
      if (large.isEmpty() && states.equals(ALL)) {
        place.discard(place.files());
      } else if (!large.isEmpty() && place.isUsable()) {
        return IndexFile.use(
            place.files(),
            FileRows.SCHEMA,
            db -> indexed.apply(open(new FileRows(db, scan), states, large, current)));
      }
    } catch (IndexException e) {
      report(e);
    } finally {
      progress.ended();
    }
    return plain.apply(new Finder(scan));
  }

  private IndexedFiles open(
      FileRows rows, Set<MessageState> states, Set<Folder> large, boolean current)
      throws IOException {
    Instant asOf = null;
    Set<MessageState> stored = EnumSet.noneOf(MessageState.class);
    for (Folder folder : large) {
      Instant swept = refresh(rows, folder, current);
      asOf = asOf == null || (swept != null && swept.isBefore(asOf)) ? swept : asOf;
      stored.addAll(folder.states());
    }
    stored.retainAll(states);
    Set<MessageState> rest = EnumSet.copyOf(states);
    rest.removeAll(stored);
    List<StoredMessage> others = new ArrayList<>();
    // Beside a large run the journal is too long to read. Without it, a file that was sent counts
    // as sending until its chunk is written.
    if (asOf != null
        && large.contains(Folder.QUEUE)
        && place.isKept(scan.clock().instant())
        && rest.remove(MessageState.SENDING)) {
      others.addAll(scan.claimed(QueueScan.noJournal()));
    }
    scan.forEach(rest, others::add);
    rows.db().freeze();
    return new IndexedFiles(rows, stored, others, scan.clock().instant(), asOf);
  }

  /** Returns as of when the folder's rows are, or null if it has just swept them. */
  private @Nullable Instant refresh(FileRows rows, Folder folder, boolean current)
      throws IOException {
    Instant now = scan.clock().instant();
    Sweep.Last last = current ? null : Sweep.Last.of(folder, rows.db()).orElse(null);
    if (last != null
        && ((place.isKept(now) && last.isWithin(STALEST, now))
            || (last.files() > place.sweptFiles() && last.stillServes(folder, scan)))) {
      return last.began();
    }
    new Sweep(rows, folder, progress).run();
    place.discardAbandoned(now);
    return null;
  }

  private static void report(IndexException failure) {
    Logger.getLogger("textspool")
        .log(Level.FINE, "The index cannot be used, so every file is read", failure);
  }
}
