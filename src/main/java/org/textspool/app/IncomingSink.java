package org.textspool.app;

import java.io.IOException;
import java.util.List;
import org.textspool.message.IncomingMessage;

/** Where the incoming messages of a checked callback go. Many threads call it at once. */
public interface IncomingSink {
  /** Returns once all are on disk for good. After an exception the gateway is asked to repeat. */
  void store(Wiring wiring, String gateway, List<IncomingMessage> messages) throws IOException;
}
