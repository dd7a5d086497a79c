package org.textspool.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Disk;

/**
 * The ledger of a single machine, in an append-only {@link LedgerFile}.
 *
 * <p>A person's {@code drop} writes here during a run, so every call takes a file lock and first
 * reads what others have added. A value is kept once its line is whole, and survives a power cut
 * from the next {@link #maintain} on. Assumes an honest fsync and an atomic rename.
 */
public final class FileLedger implements Ledger {
  private static final String FILE = "ledger";
  private static final long SPARE_LINES = 10_000;
  private static final Value REMOVED = new Value("", Instant.EPOCH);

  /** A file lock belongs to the whole process, so its threads must take turns by other means. */
  private static final Object PROCESS = new Object();

  private final QueueLayout layout;
  private final Path path;
  private final Clock clock;
  private final AtomicBoolean unsynced = new AtomicBoolean();
  private @Nullable LedgerFile file;
  private @Nullable Object inode;
  private long keysWhenRead;
  private volatile boolean bloated;

  /** Is given one value after another. */
  public interface Visitor {
    void visit(long key, Value value) throws IOException;
  }

  /** Gives all its values to a visitor. */
  public interface Source {
    void forEach(Visitor visitor) throws IOException;
  }

  private interface Work<T> {
    T on(LedgerFile current) throws IOException;
  }

  public FileLedger(QueueLayout layout, Clock clock) {
    this.layout = layout;
    this.path = layout.state(FILE);
    this.clock = clock;
  }

  @Override
  public @Nullable String get(long key) throws IOException {
    return locked(current -> Optional.ofNullable(current.get(key, clock.instant()))).orElse(null);
  }

  @Override
  public boolean replace(long key, @Nullable String expected, @Nullable Value next)
      throws IOException {
    return locked(
        current -> {
          if (!Objects.equals(expected, current.get(key, clock.instant()))) {
            return false;
          }
          current.append(key, requireNonNullElse(next, REMOVED), clock.instant());
          unsynced.set(true);
          // Going by growth also clears out values whose time ran out with nobody looking.
          bloated = current.lines() > SPARE_LINES + 2 * keysWhenRead;
          return true;
        });
  }

  @Override
  public void maintain() throws IOException {
    if (bloated) {
      locked(
          current -> {
            rewrite(visitor -> current.forEach(clock.instant(), visitor));
            return true;
          });
    }
    if (unsynced.getAndSet(false)) {
      Disk.sync(path);
    }
  }

  /** For moving the queue into a group. */
  public void forEach(Visitor visitor) throws IOException {
    if (Files.exists(path)) {
      locked(
          current -> {
            current.forEach(clock.instant(), visitor);
            return true;
          });
    }
  }

  /** Replaces all that it holds, in one step. The caller must keep other writers away. */
  public void rewrite(Source source) throws IOException {
    Path draft = layout.state(FILE + ".new");
    try (Writer out = Files.newBufferedWriter(draft, ISO_8859_1)) {
      source.forEach((key, value) -> out.write(LedgerFile.encode(key, value)));
    }
    Disk.sync(draft);
    Files.move(draft, path, ATOMIC_MOVE);
    Disk.sync(layout.state());
    bloated = false;
  }

  /** For a queue whose ledger is elsewhere now. */
  public void delete() throws IOException {
    Files.deleteIfExists(path);
  }

  @Override
  public void close() throws IOException {
    try {
      maintain();
    } finally {
      synchronized (PROCESS) {
        forgetFile();
      }
    }
  }

  private <T> T locked(Work<T> work) throws IOException {
    synchronized (PROCESS) {
      try (FileChannel lock = FileChannel.open(layout.state(FILE + ".lock"), CREATE, WRITE)) {
        lock.lock();
        return work.on(current());
      }
    }
  }

  /** A compaction, here or in another process, puts a new file in its place. */
  private LedgerFile current() throws IOException {
    if (file != null && Files.exists(path) && Objects.equals(inode, inodeNow())) {
      file.catchUp(clock.instant());
      return file;
    }
    forgetFile();
    LedgerFile opened = new LedgerFile(path);
    file = opened;
    inode = inodeNow();
    opened.catchUp(clock.instant());
    keysWhenRead = opened.keys();
    return opened;
  }

  private Object inodeNow() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  private void forgetFile() throws IOException {
    LedgerFile old = file;
    file = null;
    if (old != null) {
      old.close();
    }
  }
}
