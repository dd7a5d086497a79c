package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryPolicy;

/** The queue of a single machine, with all its state in {@code .textspool}. */
public record LocalStore(QueueLayout layout) implements QueueStore {
  @Override
  public Stores open(LockOwner holder, HistoryPolicy history, Clock clock) throws IOException {
    layout.prepare();
    FileQueueLock lock = FileQueueLock.acquire(layout, holder);
    try {
      if (Files.exists(layout.groupMark())) {
        throw new QueueBusyException("the queue has just become a group's: set database");
      }
      Claims claims = Claims.alone(layout);
      claims.checkWritable();
      return new Stores(layout, lock, claims, new FileJournal(layout), history(history, clock));
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  @Override
  public JournalIndex readJournal() throws IOException {
    return FileJournal.read(layout);
  }

  @Override
  public List<LockOwner> owners() throws IOException {
    return FileQueueLock.ownerOf(layout).stream().toList();
  }

  @Override
  public void requestStop(LockOwner holder) throws IOException {
    FileQueueLock.requestStop(layout, holder);
  }

  @Override
  public EventLog history(HistoryPolicy policy, Clock clock) {
    return new EventLog(layout.state("history"), policy, clock, "");
  }

  @Override
  public void close() {
    // Holds nothing itself.
  }
}
