package org.textspool.schedule;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.spool.QueueFolder;

/**
 * Tells of changes in a queue: by the file system's events, which are quick but may be missing, and
 * by asking for passes through the directory, which are slow but complete.
 */
final class DirectoryFeed {
  private static final long LEAST_GAP_NANOS = 400_000_000L;
  private static final long UNCHANGED_GAP_NANOS = 30_000_000_000L;

  /** Some twenty times what a pass costs, so that a huge queue is not read nonstop. */
  private static final long REST_NANOS_FOR_EACH_FILE = 200_000;

  /** The coarsest clock of a file system: a change this soon after another may not show. */
  private static final long TIME_STAMP_GRAIN_MILLIS = 2000;

  private static final int MOST_ARRIVALS = 50_000;
  private static final int SLICE = 1024;

  private final Path folder;
  private final @Nullable WatchService events;
  private final BlockingQueue<FileName> arrivals = new LinkedBlockingQueue<>(MOST_ARRIVALS);
  private final Queue<FileName> flood = new ArrayDeque<>();
  private final AtomicBoolean missedEvents = new AtomicBoolean(true);
  private @Nullable FileTime unchangedAt;
  private long passEnded;
  private long rest;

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
            add(FileName.of(folder.resolve(name)));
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

  void add(FileName name) {
    if (QueueFolder.isMessageName(name) && !arrivals.offer(name)) {
      missedEvents.set(true);
    }
  }

  boolean hasArrivals() {
    return !arrivals.isEmpty() || isFlooded();
  }

  boolean isFlooded() {
    return !flood.isEmpty();
  }

  /**
   * The files that were created or written to. A flood is given out in slices, so that a login code
   * that comes after another team's campaign need not wait until all of that has been read.
   */
  Set<FileName> arrivals() {
    Set<FileName> names = new LinkedHashSet<>();
    arrivals.drainTo(names);
    if (names.size() > SLICE) {
      if (flood.size() < MOST_ARRIVALS) {
        flood.addAll(names);
      } else {
        missedEvents.set(true);
      }
      names.clear();
    }
    while (isFlooded() && names.size() < SLICE) {
      names.add(flood.remove());
    }
    return names;
  }

  boolean isPassDue() throws IOException {
    long rested = System.nanoTime() - passEnded;
    // Without events, only a pass shows that a file was written to in place.
    return missedEvents.get()
        || (rested >= rest
            && (events == null
                || rested >= UNCHANGED_GAP_NANOS
                || !Files.getLastModifiedTime(folder).equals(unchangedAt)));
  }

  FolderPass beginPass() throws IOException {
    FileTime changed = Files.getLastModifiedTime(folder);
    long age = Math.abs(System.currentTimeMillis() - changed.toMillis());
    unchangedAt = age > TIME_STAMP_GRAIN_MILLIS ? changed : null;
    missedEvents.set(false);
    return new FolderPass(folder);
  }

  void endPass(FolderPass pass) throws IOException {
    passEnded = System.nanoTime();
    rest = Math.max(LEAST_GAP_NANOS, REST_NANOS_FOR_EACH_FILE * pass.size());
    pass.close();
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
