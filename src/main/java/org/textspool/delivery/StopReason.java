package org.textspool.delivery;

import java.io.IOException;
import org.textspool.util.Disk;

/**
 * Why an execution's workers go home.
 *
 * @param reason empty unless it failed
 */
public record StopReason(Kind kind, String reason) {
  static final StopReason DRAINED = new StopReason(Kind.DRAINED, "");
  static final StopReason STOPPED = new StopReason(Kind.STOPPED, "");

  /** Declared from best to worst. */
  public enum Kind {
    DRAINED,
    STOPPED,
    /** Failed for something that may mend without a new start, so a watcher tries again. */
    BLOCKED,
    FAILED
  }

  static StopReason failed(String reason) {
    return new StopReason(Kind.FAILED, reason);
  }

  static StopReason after(IOException failure) {
    if (failure instanceof OptOutException) {
      return new StopReason(Kind.BLOCKED, Disk.cause(failure));
    }
    return failed("cannot keep the queue's records, so sending stopped: " + Disk.describe(failure));
  }

  public boolean isFailure() {
    return kind == Kind.FAILED || kind == Kind.BLOCKED;
  }
}
