package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;

/** Everything on disk that the holder of a queue's lock works with. */
public record Stores(
    QueueLayout layout, QueueLock lock, Claims claims, Journal journal, History history)
    implements Closeable {

  /** For working through what another holder had claimed. */
  public Stores with(Claims inherited) {
    return new Stores(layout, lock, inherited, journal, history);
  }

  public Inbox inbox() {
    return new Inbox(layout.root());
  }

  @Override
  public void close() throws IOException {
    try (lock;
        journal) {
      history.close();
    }
  }
}
