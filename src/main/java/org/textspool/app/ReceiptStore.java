package org.textspool.app;

import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.message.Receipt;
import org.textspool.spool.Doubts;
import org.textspool.spool.QueueLayout;

/** Stores the receipts of callbacks, without the queue's lock or a group's database. */
public final class ReceiptStore implements ReceiptSink, Closeable {
  private final Map<QueueLayout, Doubts> byQueue = new HashMap<>();

  @Override
  public void store(Wiring wiring, String gateway, List<Receipt> receipts) throws IOException {
    of(wiring.layout(), wiring.time().clock()).onReceipts(gateway, receipts);
  }

  @Override
  public synchronized void close() throws IOException {
    for (Doubts doubts : byQueue.values()) {
      doubts.close();
    }
  }

  private synchronized Doubts of(QueueLayout layout, Clock clock) throws IOException {
    Doubts doubts = byQueue.get(layout);
    if (doubts == null) {
      layout.prepare();
      doubts = new Doubts(layout, clock);
      byQueue.put(layout, doubts);
    }
    return doubts;
  }
}
