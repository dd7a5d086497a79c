package org.textspool.delivery;

import java.io.IOException;
import org.textspool.spool.Disk;

/**
 * Why an execution's workers go home.
 *
 * @param reason empty unless it failed
 */
public record Ending(Kind kind, String reason) {
  static final Ending DRAINED = new Ending(Kind.DRAINED, "");
  static final Ending STOPPED = new Ending(Kind.STOPPED, "");

  /** Declared from best to worst. */
  public enum Kind {
    DRAINED,
    STOPPED,
    /** Failed for something that may mend without a new start, so a watcher tries again. */
    BLOCKED,
    FAILED
  }

  static Ending failed(String reason) {
    return new Ending(Kind.FAILED, reason);
  }

  static Ending after(IOException failure) {
    if (failure instanceof OptOutException) {
      return new Ending(Kind.BLOCKED, Disk.cause(failure));
    }
    return failed("cannot keep the queue's records, so sending stopped: " + Disk.describe(failure));
  }

  public boolean isFailure() {
    return kind == Kind.FAILED || kind == Kind.BLOCKED;
  }
}
