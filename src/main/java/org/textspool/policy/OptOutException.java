package org.textspool.policy;

import java.io.IOException;

/** The opt-out list is unusable. A watcher waits for it to be mended. */
public final class OptOutException extends IOException {
  private static final long serialVersionUID = 1L;

  OptOutException(String message) {
    super(message);
  }
}
