package org.textspool.group;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.textspool.message.LockOwner;
import org.textspool.spool.Claims;
import org.textspool.spool.FileJournal;
import org.textspool.spool.FileLedger;
import org.textspool.spool.FileQueueLock;
import org.textspool.spool.Journal;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.QueueBusyException;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueLock;
import org.textspool.util.Disk;

/**
 * Moves a queue's journal and ledger between its folder and a database, under the folder's own
 * lock. Writing or deleting the group mark is the commit point; a move that is cut off before it
 * can be repeated.
 */
record Relocation(QueueLayout layout, Database database) {
  private static final int TRIES_FOR_THE_LOCK = 10;

  /** Returns the queue's id in the database. */
  String moveIn(int format) throws IOException {
    for (int tries = 1; !Files.exists(layout.groupMark()); tries++) {
      try {
        underLock(() -> copyIn(format));
      } catch (QueueBusyException e) {
        // Nodes that start together all try this, and one of them is at it.
        if (tries == TRIES_FOR_THE_LOCK) {
          throw e;
        }
      }
    }
    // What a run on a single machine left claimed is taken over like a dead node's.
    if (!Disk.list(layout.claimed()).isEmpty()) {
      underLock(this::orphanClaims);
    }
    return Files.readString(layout.groupMark()).strip();
  }

  void moveOut(String queue) throws IOException {
    underLock(
        () -> {
          database.change("DELETE FROM textspool_node WHERE queue = ?", queue);
          Files.deleteIfExists(layout.state("journal"));
          try (FileJournal journal = new FileJournal(layout)) {
            for (JournalEntry entry : SqlJournal.read(database, queue)) {
              journal.record(entry);
            }
          }
          SqlLedger shared = new SqlLedger(database, queue, Clock.systemUTC());
          try (FileLedger local = new FileLedger(layout, Clock.systemUTC())) {
            if (shared.exists()) {
              local.rewrite(shared::forEach);
            }
          }
          for (Path folder : Disk.list(layout.nodes())) {
            Claims.merge(folder, layout.claimed());
          }
          Disk.sync(layout.claimed());
          Files.delete(layout.groupMark());
          Disk.sync(layout.state());
          database.change("DELETE FROM textspool_queue WHERE id = ?", queue);
        });
  }

  private void copyIn(int format) throws IOException {
    if (Files.exists(layout.groupMark())) {
      return;
    }
    String queue = UUID.randomUUID().toString();
    database.change("INSERT INTO textspool_queue VALUES (?, ?)", queue, format);
    LockOwner mover = LockOwner.thisProcess("move", Instant.now());
    try (Membership member = new Membership(database, layout, queue, mover, Duration.ZERO);
        FileJournal local = new FileJournal(layout)) {
      Journal journal = new SqlJournal(database, queue, mover.token(), List.of(member.folder()));
      local.forEach(journal::record);
    }
    try (FileLedger local = new FileLedger(layout, Clock.systemUTC())) {
      new SqlLedger(database, queue, Clock.systemUTC()).copyFrom(local::forEach);
      Disk.replace(layout.groupMark(), queue + "\n");
      Disk.sync(layout.groupMark());
      Disk.sync(layout.state());
      local.delete();
    }
  }

  private void orphanClaims() throws IOException {
    Claims.handOver(
        layout.claimed(),
        Files.createDirectories(layout.nodes()).resolve(UUID.randomUUID().toString()));
    Files.createDirectories(layout.claimed());
  }

  private void underLock(Step step) throws IOException {
    QueueLock lock = FileQueueLock.acquire(layout, LockOwner.thisProcess("move", Instant.now()));
    try (lock) {
      step.run();
    }
  }

  private interface Step {
    void run() throws IOException;
  }
}
