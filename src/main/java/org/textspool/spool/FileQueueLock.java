package org.textspool.spool;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.textspool.message.LockOwner;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * The lock of a single machine: the kernel's lock on a file, so a crash leaves nothing to clear.
 */
public final class FileQueueLock implements Closeable {
  private static final int TRIES = 10;
  private static final long PAUSE_NANOS = 30_000_000;

  /**
   * POSIX drops a process's lock when it closes any descriptor of the file, so a file that is
   * locked here must not be opened again. Guards every use of a lock file.
   */
  private static final Map<Path, LockOwner> HELD_HERE = new HashMap<>();

  private final QueueLayout layout;
  private final Path file;
  private final FileChannel channel;
  private final LockOwner holder;

  private FileQueueLock(QueueLayout layout, Path file, FileChannel channel, LockOwner holder) {
    this.layout = layout;
    this.file = file;
    this.channel = channel;
    this.holder = holder;
  }

  /** Tries for a moment, since {@link #ownerOf} in another process holds the lock that long. */
  public static FileQueueLock acquire(QueueLayout layout, LockOwner holder) throws IOException {
    for (int i = 0; i < TRIES; i++) {
      Optional<FileQueueLock> lock = tryAcquire(layout, holder);
      if (lock.isPresent()) {
        return lock.get();
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    throw QueueBusyException.heldBy(
        layout, ownerOf(layout).map(LockOwner::describe).orElse("another process"));
  }

  /** Empty if nobody holds the lock now. */
  public static Optional<LockOwner> ownerOf(QueueLayout layout) throws IOException {
    synchronized (HELD_HERE) {
      try {
        Path file = lockFile(layout);
        if (HELD_HERE.containsKey(file)) {
          return Optional.of(HELD_HERE.get(file));
        }
        try (FileChannel channel = FileChannel.open(file)) {
          if (channel.tryLock(0, Long.MAX_VALUE, true) != null) {
            return Optional.empty();
          }
        }
      } catch (NoSuchFileException e) {
        return Optional.empty();
      }
    }
    JsonObject named = JsonText.read(layout.state("holder")).orElse(JsonValue.EMPTY_JSON_OBJECT);
    return Optional.of(LockOwner.from(named));
  }

  public static void requestStop(QueueLayout layout, LockOwner holder) throws IOException {
    Disk.replace(layout.state("stop"), JsonText.line(holder::writeTo));
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD_HERE) {
      if (HELD_HERE.remove(file, holder)) {
        try (channel) {
          Files.deleteIfExists(layout.state("stop"));
          Files.deleteIfExists(layout.state("holder"));
        }
      }
    }
  }

  private static Optional<FileQueueLock> tryAcquire(QueueLayout layout, LockOwner holder)
      throws IOException {
    Path file = lockFile(layout);
    synchronized (HELD_HERE) {
      if (HELD_HERE.containsKey(file)) {
        return Optional.empty();
      }
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        if (channel.tryLock() == null) {
          return Optional.empty();
        }
        Disk.replace(layout.state("holder"), JsonText.line(holder::writeTo));
        HELD_HERE.put(file, holder);
        return Optional.of(new FileQueueLock(layout, file, channel, holder));
      } finally {
        if (!HELD_HERE.containsKey(file)) {
          channel.close();
        }
      }
    }
  }

  private static Path lockFile(QueueLayout layout) throws IOException {
    return layout.state().toRealPath().resolve("lock");
  }
}
