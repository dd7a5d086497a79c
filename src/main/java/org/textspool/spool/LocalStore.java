package org.textspool.spool;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.textspool.message.LockOwner;
import org.textspool.pacing.EvenLimiter;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/** The queue of a single machine, with all its state in {@code .textspool}. */
public record LocalStore(QueueLayout layout) implements QueueStore {

  @Override
  public void checkFree() throws IOException {
    for (LockOwner owner : owners()) {
      throw QueueBusyException.heldBy(layout, owner.describe());
    }
  }

  @Override
  public JournalView readJournal() throws IOException {
    return FileJournal.read(layout);
  }

  @Override
  public List<LockOwner> owners() throws IOException {
    return FileQueueLock.ownerOf(layout).stream().toList();
  }

  @Override
  public void requestStop(LockOwner owner) throws IOException {
    FileQueueLock.requestStop(layout, owner);
  }

  @Override
  public Ledger ledger(Clock clock) {
    return new FileLedger(layout, clock);
  }

  @Override
  public Limiter limiter(String gateway, Rate rate) {
    return new EvenLimiter(rate);
  }

  @Override
  public void close() {
    // Holds nothing itself.
  }
}
