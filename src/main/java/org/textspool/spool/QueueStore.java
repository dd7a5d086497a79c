package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryPolicy;

/**
 * A queue together with wherever its lock and journal are kept: in the folder, or in a database.
 */
public interface QueueStore extends Closeable {
  QueueLayout layout();

  /** Becomes a holder of the queue, or fails with {@link QueueBusyException}. */
  Stores open(LockOwner holder, HistoryPolicy history, Clock clock) throws IOException;

  /** The journal as of now, for those who hold no lock. */
  JournalIndex readJournal() throws IOException;

  /** Those who drain the queue now. */
  List<LockOwner> owners() throws IOException;

  void requestStop(LockOwner holder) throws IOException;

  EventLog history(HistoryPolicy policy, Clock clock);
}
