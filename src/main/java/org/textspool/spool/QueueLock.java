package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** The kernel's lock on a file of the queue, so that a crash leaves nothing to clear. */
public final class QueueLock implements Closeable {
  private static final int TRIES = 10;
  private static final long PAUSE_NANOS = 30_000_000;

  /**
   * POSIX drops a process's lock when it closes any descriptor of the file, so a file that is
   * locked here must not be opened again. Guards every use of a lock file.
   */
  private static final Set<Path> HELD_HERE = new HashSet<>();

  private final Path file;
  private final FileChannel channel;

  private QueueLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Tries for a moment, since {@link #isHeld} in another process holds the lock that long. */
  public static Optional<QueueLock> acquire(QueueLayout layout) throws IOException {
    Optional<QueueLock> lock = tryAcquire(fileOf(layout));
    for (int tries = 1; tries < TRIES && lock.isEmpty(); tries++) {
      LockSupport.parkNanos(PAUSE_NANOS);
      lock = tryAcquire(fileOf(layout));
    }
    return lock;
  }

  public static boolean isHeld(QueueLayout layout) throws IOException {
    synchronized (HELD_HERE) {
      try {
        Path file = fileOf(layout);
        if (HELD_HERE.contains(file)) {
          return true;
        }
        try (FileChannel channel = FileChannel.open(file)) {
          return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        }
      } catch (NoSuchFileException e) {
        return false;
      }
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD_HERE) {
      if (channel.isOpen()) {
        HELD_HERE.remove(file);
        channel.close();
      }
    }
  }

  private static Optional<QueueLock> tryAcquire(Path file) throws IOException {
    synchronized (HELD_HERE) {
      if (HELD_HERE.contains(file)) {
        return Optional.empty();
      }
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        return channel.tryLock() != null && HELD_HERE.add(file)
            ? Optional.of(new QueueLock(file, channel))
            : Optional.empty();
      } finally {
        if (!HELD_HERE.contains(file)) {
          channel.close();
        }
      }
    }
  }

  private static Path fileOf(QueueLayout layout) throws IOException {
    return layout.state().toRealPath().resolve("lock");
  }
}
