package org.textspool.spool;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A hook's lock on a single machine: the kernel's lock on a file, which ends with its process. */
final class FileHookLock implements HookLock {
  /**
   * POSIX drops a process's lock when it closes any descriptor of the file, so a file that is
   * locked here must not be opened again.
   */
  private static final Set<Path> OPEN_HERE = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private @Nullable Opened held;

  private record Opened(Path file, FileChannel channel) {}

  FileHookLock(Path folder) {
    this.folder = folder;
  }

  @Override
  public boolean hold() throws IOException {
    if (held != null) {
      return true;
    }
    Path file = folder.toRealPath().resolve("lock");
    if (!OPEN_HERE.add(file)) {
      return false;
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      held = channel.tryLock() == null ? null : new Opened(file, channel);
    } finally {
      if (held == null) {
        close(file, channel);
      }
    }
    return held != null;
  }

  @Override
  public void release() throws IOException {
    Opened was = held;
    held = null;
    if (was != null) {
      close(was.file(), was.channel());
    }
  }

  private static void close(Path file, @Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      OPEN_HERE.remove(file);
    }
  }
}
