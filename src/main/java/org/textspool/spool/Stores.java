package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import org.textspool.events.EventLog;

/** Everything on disk that the holder of a queue's lock works with. */
public record Stores(
    QueueLayout layout, QueueLock lock, Claims claims, Journal journal, EventLog history)
    implements Closeable {

  /** For working through what another holder had claimed. */
  public Stores with(Claims inherited) {
    return new Stores(layout, lock, inherited, journal, history);
  }

  public QueueFolder inbox() {
    return new QueueFolder(layout.root());
  }

  @Override
  public void close() throws IOException {
    try (lock;
        journal) {
      history.close();
    }
  }
}
