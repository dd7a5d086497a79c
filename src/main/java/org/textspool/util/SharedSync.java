package org.textspool.util;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Syncs one folder for many threads. Those who arrive during a sync share the next, since the one
 * under way may have begun before their change.
 */
public final class SharedSync {
  private final Path folder;
  private final Lock lock = new ReentrantLock();
  private final Condition ended = lock.newCondition();
  private long begun;
  private long succeeded;
  private boolean syncing;

  public SharedSync(Path folder) {
    this.folder = folder;
  }

  /** Returns once every change that was made before the call is on disk. */
  public void sync() throws IOException {
    if (takeTurn()) {
      boolean done = false;
      try {
        Disk.sync(folder);
        done = true;
      } finally {
        endTurn(done);
      }
    }
  }

  /** False if another thread's sync has served this one. */
  private boolean takeTurn() {
    lock.lock();
    try {
      long tooEarly = begun;
      while (syncing && succeeded <= tooEarly) {
        ended.awaitUninterruptibly();
      }
      if (succeeded > tooEarly) {
        return false;
      }
      syncing = true;
      begun++;
      return true;
    } finally {
      lock.unlock();
    }
  }

  private void endTurn(boolean done) {
    lock.lock();
    try {
      succeeded = done ? begun : succeeded;
      syncing = false;
      ended.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
