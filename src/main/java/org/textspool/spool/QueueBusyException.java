package org.textspool.spool;

import java.io.IOException;

/** Someone else is draining the queue. */
public final class QueueBusyException extends IOException {
  private static final long serialVersionUID = 1L;

  public QueueBusyException(String message) {
    super(message);
  }
}
