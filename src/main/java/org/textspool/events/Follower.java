package org.textspool.events;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.textspool.util.Disk;

/**
 * Reads the lines of all daily files as they come, whoever writes them.
 *
 * <p>Guarantee: each file's lines come in their order, and the files are merged by time. A line is
 * given out only once every other file has been looked at after it was seen. So what was written
 * before it, on any node whose clock is right, comes before it.
 */
public final class Follower {
  private static final int DAYS_STILL_WRITTEN = 2;

  private static final List<String> EVENTS = List.of(EventLog.HISTORY, EventLog.HOOKS_ONLY);

  private final Path state;
  private final List<String> folders;
  private final Clock clock;
  private final Map<String, FileTail> open = new TreeMap<>();

  /** The offsets in the files that are not open: not yet, or because they are old and read. */
  private final Map<String, Long> resting;

  private final Map<String, Long> synced;
  private final Set<String> known = new HashSet<>();

  /** The cursor has an offset for each file, and a file that it lacks is read from its start. */
  public Follower(Path state, Map<String, Long> cursor, Clock clock) {
    this(state, EVENTS, cursor, clock);
  }

  private Follower(Path state, List<String> folders, Map<String, Long> cursor, Clock clock) {
    this.state = state;
    this.folders = folders;
    this.clock = clock;
    this.resting = new HashMap<>(cursor);
    this.synced = new HashMap<>(cursor);
  }

  /** The cursor that has every event so far behind it. */
  public static Map<String, Long> present(Path state) throws IOException {
    return before(state, LocalDate.MAX);
  }

  /** The cursor that has the events of the days before this one behind it. */
  public static Map<String, Long> before(Path state, LocalDate day) throws IOException {
    Map<String, Long> cursor = new HashMap<>();
    for (String name : filesIn(state, EVENTS)) {
      Path file = state.resolve(name);
      if (DailyFiles.dayOf(file).orElseThrow().isBefore(day)) {
        cursor.put(name, file.toFile().length());
      }
    }
    return cursor;
  }

  /** Empty if there is no further line now. */
  public Optional<StoredLine> next() throws IOException {
    for (boolean looked = false; ; looked = true) {
      FileTail first = null;
      FileTail.Ahead earliest = null;
      for (FileTail tail : open.values()) {
        FileTail.Ahead line = tail.peek();
        if (line != null && (earliest == null || line.time().isBefore(earliest.time()))) {
          first = tail;
          earliest = line;
        }
      }
      if (first != null && earliest != null && first.wasSeenBefore(earliest)) {
        return Optional.of(first.take());
      }
      if (first == null && looked) {
        return Optional.empty();
      }
      look();
    }
  }

  /**
   * The place after the last line given out, fit to be stored. The lines behind it are synced
   * first: if a power cut took them, others would be written in their place and never be read.
   */
  public Map<String, Long> durableCursor() throws IOException {
    Map<String, Long> cursor = new HashMap<>(resting);
    open.forEach((name, tail) -> cursor.put(name, tail.offset()));
    for (Map.Entry<String, Long> place : cursor.entrySet()) {
      Path file = state.resolve(place.getKey());
      if (!place.getValue().equals(synced.get(place.getKey())) && Files.exists(file)) {
        Disk.sync(file);
      }
    }
    synced.clear();
    synced.putAll(cursor);
    return cursor;
  }

  private void look() throws IOException {
    Set<String> names = filesIn(state, folders);
    for (Set<String> kept : List.of(known, resting.keySet(), open.keySet())) {
      kept.retainAll(names);
    }
    LocalDate recent =
        LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC).minusDays(DAYS_STILL_WRITTEN);
    for (String name : names) {
      Path file = state.resolve(name);
      if (known.add(name)) {
        open.put(name, new FileTail(file, resting.getOrDefault(name, 0L)));
      }
      FileTail tail = open.get(name);
      if (tail != null) {
        tail.look();
        if (tail.peek() == null && DailyFiles.dayOf(file).orElseThrow().isBefore(recent)) {
          resting.put(name, tail.offset());
          open.remove(name);
        }
      }
    }
  }

  private static Set<String> filesIn(Path state, List<String> folders) throws IOException {
    Set<String> names = new HashSet<>();
    for (String folder : folders) {
      for (Path file : Disk.list(state.resolve(folder))) {
        if (DailyFiles.dayOf(file).isPresent()) {
          names.add(state.relativize(file).toString());
        }
      }
    }
    return names;
  }
}
