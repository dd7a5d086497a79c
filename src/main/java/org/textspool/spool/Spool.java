package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.List;

/**
 * A queue together with wherever its lock and journal are kept: in the folder, or in a database.
 */
public interface Spool extends Closeable {
  QueueLayout layout();

  /** Becomes a holder of the queue, or fails with {@link QueueBusyException}. */
  Stores open(Holder holder, HistoryPolicy history, Clock clock) throws IOException;

  /** The journal as of now, for those who hold no lock. */
  JournalIndex readJournal() throws IOException;

  /** Those who drain the queue now. */
  List<Holder> holders() throws IOException;

  void requestStop(Holder holder) throws IOException;

  History history(HistoryPolicy policy, Clock clock);
}
