package org.textspool.spool;

import java.io.IOException;

/** One file cannot be read or moved, which is no reason to stop. The text gives the cure. */
public final class UnusableFileException extends IOException {
  private static final long serialVersionUID = 1L;

  UnusableFileException(String reason) {
    super(reason);
  }
}
