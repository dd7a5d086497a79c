package org.textspool.spool;

import java.io.IOException;

/** Someone else is draining the queue. */
public final class QueueBusyException extends IOException {
  private static final long serialVersionUID = 1L;

  public QueueBusyException(String message) {
    super(message);
  }

  public static QueueBusyException heldBy(QueueLayout layout, String holder) {
    return new QueueBusyException(
        "the queue %s is in use by %s; wait for it, or end it with 'textspool stop'"
            .formatted(layout.root(), holder));
  }
}
