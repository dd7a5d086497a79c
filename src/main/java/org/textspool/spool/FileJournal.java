package org.textspool.spool;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * The journal of a single machine, in an append-only {@link JournalFile}.
 *
 * <p>Guarantee: an entry is kept once its line is whole. A damaged line is skipped, which leaves
 * the message in its previous state: at worst in doubt. Forgetting writes nothing, so that no power
 * cut can keep the end of an entry and undo the deletion of its file; compaction drops forgotten
 * entries after it has synced those deletions. Assumes an honest fsync and an atomic rename.
 */
public final class FileJournal implements Journal {
  private static final String FILE = "journal";
  private static final long SPARE_LINES = 40_000;

  private final QueueLayout layout;

  /** Taken before this object's own lock, so that appends go on during a sync. */
  private final Object syncLock = new Object();

  private volatile JournalFile file;
  private volatile long recorded;
  private long synced;
  private @Nullable IOException failure;

  /** The caller must hold the queue's lock. */
  public FileJournal(QueueLayout layout) throws IOException {
    this.layout = layout;
    try (JournalFile old =
        Files.exists(layout.state(FILE)) ? JournalFile.open(layout.state(FILE)) : null) {
      this.file = rewrite(old);
    }
  }

  /** The entries as of now, with some that are forgotten. Needs no lock and changes nothing. */
  public static JournalView read(QueueLayout layout) throws IOException {
    Path path = layout.state(FILE);
    return Files.notExists(path) ? new JournalSnapshot(List.of(), null) : JournalFile.open(path);
  }

  @Override
  public void record(JournalEntry entry) throws IOException {
    byte[] line = JournalFile.encode(entry);
    synchronized (this) {
      if (failure != null) {
        // The failed write may have left half a line, which would swallow this one.
        throw failure;
      }
      try {
        file.append(entry, line);
      } catch (IOException e) {
        failure = new FileSystemException(layout.state(FILE).toString(), null, Disk.cause(e));
        throw failure;
      }
      recorded = recorded + 1;
    }
  }

  @Override
  public synchronized void recordUnlessOvertaken(JournalEntry entry) throws IOException {
    if (find(entry.id()).filter(entry::isOvertakenBy).isEmpty()) {
      record(entry);
    }
  }

  /** Workers that wait here together share one fsync. */
  @Override
  public void sync() throws IOException {
    long needed = recorded;
    synchronized (syncLock) {
      if (synced < needed) {
        long covered = recorded;
        syncFolders();
        file.sync();
        synced = covered;
      }
    }
  }

  @Override
  public synchronized void forget(String id) throws IOException {
    file.forget(id);
  }

  @Override
  public synchronized void forgetIfStill(JournalEntry entry) throws IOException {
    if (find(entry.id()).map(JournalEntry::toJson).filter(entry.toJson()::equals).isPresent()) {
      forget(entry.id());
    }
  }

  @Override
  public synchronized Optional<JournalEntry> find(String id) throws IOException {
    return file.find(id);
  }

  @Override
  public synchronized Optional<JournalEntry> waiting(FileName name, FileVersion version)
      throws IOException {
    return file.waiting(name, version);
  }

  /** Workers can go on between two entries. */
  @Override
  public void forEach(Visitor visitor) throws IOException {
    List<JournalEntry> onTheirWay;
    long[] waiting;
    synchronized (this) {
      onTheirWay = file.onTheirWay();
      waiting = file.waitingKeys();
    }
    for (JournalEntry entry : onTheirWay) {
      visitor.visit(entry);
    }
    for (long key : waiting) {
      Optional<JournalEntry> entry;
      synchronized (this) {
        entry = file.waiting(key);
      }
      if (entry.isPresent()) {
        visitor.visit(entry.get());
      }
    }
  }

  @Override
  public void maintain() throws IOException {
    sync();
    compactIfOver(SPARE_LINES, 2);
  }

  @Override
  public void close() throws IOException {
    try {
      compactIfOver(0, 1);
      sync();
    } finally {
      file.close();
    }
  }

  private void compactIfOver(long spareLines, int linesPerEntry) throws IOException {
    synchronized (syncLock) {
      synchronized (this) {
        if (file.lines() > spareLines + (long) linesPerEntry * file.entries() && failure == null) {
          JournalFile old = file;
          file = rewrite(old);
          synced = recorded;
          old.close();
        }
      }
    }
  }

  private JournalFile rewrite(@Nullable JournalFile old) throws IOException {
    syncFolders();
    Path draft = layout.state(FILE + ".new");
    JournalFile fresh = JournalFile.create(draft);
    try {
      if (old != null) {
        old.copyTo(fresh);
      }
      fresh.sync();
      Files.move(draft, layout.state(FILE), ATOMIC_MOVE);
      Disk.sync(layout.state());
      return fresh;
    } catch (IOException e) {
      fresh.close();
      failure = e;
      throw e;
    }
  }

  private void syncFolders() throws IOException {
    Disk.sync(layout.claimed());
    Disk.sync(layout.root());
  }
}
