package org.textspool.spool;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one thread of one process, on any node, change some records. The kernel ends it with its
 * process, so a kill leaves nothing to clear up.
 */
public final class WriteLock {
  /** A frozen holder then costs the others an error, which a gateway answers by calling again. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Duration PAUSE = Duration.ofMillis(2);

  /** A file lock belongs to the whole process, so its threads must take turns by other means. */
  private static final Map<Path, Lock> IN_PROCESS = new ConcurrentHashMap<>();

  private final Path file;

  /** What is done under the lock. */
  public interface Work<T> {
    T run() throws IOException;
  }

  WriteLock(Path file) {
    this.file = file;
  }

  <T> T holding(Work<T> work) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Path real = file.resolveSibling("").toRealPath().resolve(file.getFileName());
    Lock turn = IN_PROCESS.computeIfAbsent(real, unused -> new ReentrantLock(true));
    try {
      if (!turn.tryLock(PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
        throw busy();
      }
      try (FileChannel channel =
          FileChannel.open(real, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        while (channel.tryLock() == null) {
          if (System.nanoTime() - deadline > 0) {
            throw busy();
          }
          Thread.sleep(PAUSE.toMillis());
        }
        return work.run();
      } finally {
        turn.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw busy();
    }
  }

  private IOException busy() {
    return new FileSystemException(file.toString(), null, "another writer holds it; try again");
  }
}
