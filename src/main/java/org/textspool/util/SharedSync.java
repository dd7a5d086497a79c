package org.textspool.util;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Syncs one folder for many threads. Those who arrive during a sync share the next, since the one
 * under way may have begun before their change.
 */
public final class SharedSync {
  private final Path folder;
  private final AtomicLong begun = new AtomicLong();
  private final Lock syncing = new ReentrantLock();
  private long succeeded;

  public SharedSync(Path folder) {
    this.folder = folder;
  }

  /** Returns once every change that was made before the call is on disk. */
  public void sync() throws IOException {
    long tooEarly = begun.get();
    syncing.lock();
    try {
      if (succeeded <= tooEarly) {
        long number = begun.incrementAndGet();
        Disk.sync(folder);
        succeeded = number;
      }
    } finally {
      syncing.unlock();
    }
  }
}
