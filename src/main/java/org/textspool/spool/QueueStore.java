package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.textspool.message.LockOwner;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/**
 * A queue together with wherever its lock and journal are kept: in the folder, or in a database.
 */
public interface QueueStore extends Closeable {
  QueueLayout layout();

  /** Where this machine keeps the index. SQLite needs that to be a local disk. */
  default Path indexFolder() {
    return layout().state("index");
  }

  /** Fails as {@link #open} would if the lock is taken, without taking it. */
  void checkFree() throws IOException;

  /** The journal as of now, for those who hold no lock. */
  JournalView readJournal() throws IOException;

  /** Those who drain the queue now. */
  List<LockOwner> owners() throws IOException;

  void requestStop(LockOwner owner) throws IOException;

  /** Needs no lock on the queue. The caller closes it. */
  Ledger ledger(Clock clock);

  /** Keeps a gateway's rate among all who drain the queue. */
  Limiter limiter(String gateway, Rate rate);
}
