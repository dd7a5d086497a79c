package org.textspool.app;

import java.io.IOException;
import java.util.List;
import org.textspool.message.Receipt;

/** Where the receipts of a checked callback go. Many threads call it at once. */
public interface ReceiptSink {
  /** Returns once all are on disk for good. After an exception the gateway is asked to repeat. */
  void store(Wiring wiring, String gateway, List<Receipt> receipts) throws IOException;
}
