package org.textspool.schedule;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;

/**
 * The names in a queue, from two sources: the file system's events, which are quick but may be
 * missing, and passes through the directory, which are slow but complete.
 */
final class DirectoryFeed implements Closeable {
  private static final long LEAST_GAP_NANOS = 400_000_000L;
  private static final long UNCHANGED_GAP_NANOS = 30_000_000_000L;

  /**
   * A pass is followed by this many times its cost in rest, so a huge queue is not read nonstop.
   */
  private static final int REST_FACTOR = 20;

  /** The coarsest clock of a file system: a change this soon after another may not show. */
  private static final long TIME_STAMP_GRAIN_MILLIS = 2000;

  private final Path folder;
  private final @Nullable WatchService events;
  private @Nullable DirectoryStream<Path> pass;
  private Iterator<Path> entries = Collections.emptyIterator();
  private @Nullable FileTime unchangedAt;
  private final Queue<FileName> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean missedEvents = new AtomicBoolean(true);
  private long passEnded;
  private long passCost;

  DirectoryFeed(Path folder, boolean useEvents) {
    this.folder = folder;
    this.events = useEvents ? subscribe(folder) : null;
  }

  void stopWatching() throws IOException {
    if (events != null) {
      events.close();
    }
  }

  /** Returns when it is told to stop. */
  void watch(Runnable onChange) {
    try {
      while (events != null) {
        WatchKey key = events.take();
        for (WatchEvent<?> event : key.pollEvents()) {
          if (event.context() instanceof Path name) {
            arrivals.add(FileName.of(folder.resolve(name)));
          } else {
            missedEvents.set(true);
          }
        }
        key.reset();
        onChange.run();
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      arrivals.clear();
    }
  }

  /** The files that were created or written to since the last call. */
  List<FileName> arrivals() {
    List<FileName> names = new ArrayList<>();
    for (FileName name = arrivals.poll(); name != null; name = arrivals.poll()) {
      names.add(name);
    }
    return names;
  }

  boolean isInPass() {
    return pass != null;
  }

  boolean isPassDue() throws IOException {
    long rested = System.nanoTime() - passEnded;
    if (missedEvents.get()) {
      return true;
    }
    // Without events, only a pass shows that a file was written to in place.
    return rested >= Math.max(LEAST_GAP_NANOS, REST_FACTOR * passCost)
        && (events == null
            || rested >= UNCHANGED_GAP_NANOS
            || !Files.getLastModifiedTime(folder).equals(unchangedAt));
  }

  @SuppressWarnings("StreamResourceLeak") // Open until the pass ends.
  void beginPass() throws IOException {
    FileTime changed = Files.getLastModifiedTime(folder);
    long age = Math.abs(System.currentTimeMillis() - changed.toMillis());
    unchangedAt = age > TIME_STAMP_GRAIN_MILLIS ? changed : null;
    missedEvents.set(false);
    passCost = 0;
    pass = Files.newDirectoryStream(folder);
    entries = pass.iterator();
  }

  /** Fewer than were asked for at the end of the pass. */
  List<FileName> nextInPass(int most) throws IOException {
    List<FileName> names = new ArrayList<>();
    try {
      while (isInPass() && names.size() < most) {
        if (entries.hasNext()) {
          names.add(FileName.of(entries.next()));
        } else {
          endPass();
        }
      }
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return names;
  }

  /** Work that the pass spent on files which it will meet again. */
  void spent(long nanos) {
    passCost += nanos;
  }

  @Override
  public void close() throws IOException {
    endPass();
  }

  private void endPass() throws IOException {
    DirectoryStream<Path> open = pass;
    pass = null;
    entries = Collections.emptyIterator();
    passEnded = System.nanoTime();
    if (open != null) {
      open.close();
    }
  }

  /** Null where the system has no watch to spare; passes then find everything. */
  private static @Nullable WatchService subscribe(Path folder) {
    try {
      WatchService service = folder.getFileSystem().newWatchService();
      try {
        folder.register(
            service, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_MODIFY);
        return service;
      } catch (IOException e) {
        service.close();
        throw e;
      }
    } catch (IOException e) {
      return null;
    }
  }
}
