package org.textspool.job;

import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.policy.OptOutException;
import org.textspool.util.Disk;
import org.textspool.util.Printable;

/**
 * Why an execution ends.
 *
 * @param reason empty unless it failed
 */
public record StopReason(Kind kind, String reason) {
  public static final StopReason DRAINED = new StopReason(Kind.DRAINED, "");
  public static final StopReason STOPPED = new StopReason(Kind.STOPPED, "");

  /** Declared from best to worst. */
  public enum Kind {
    DRAINED,
    STOPPED,
    /** Failed for something that may mend without a new start, so a watcher tries again. */
    BLOCKED,
    FAILED
  }

  public static StopReason failed(String reason) {
    return new StopReason(Kind.FAILED, reason);
  }

  public static StopReason after(Throwable failure) {
    if (failure instanceof OptOutException optOut) {
      return new StopReason(Kind.BLOCKED, Disk.cause(optOut));
    }
    if (failure instanceof UndeletableException) {
      return failed(String.valueOf(failure.getMessage()));
    }
    if (failure instanceof IOException io) {
      return failed("cannot keep the queue's records, so sending stopped: " + Disk.describe(io));
    }
    Logger.getLogger("textspool")
        .log(Level.SEVERE, "Sending stopped on an internal error", failure);
    return failed("internal error: " + Printable.line(failure.toString(), 300));
  }

  /** The worse of the two, so that no failure hides behind a stop. */
  public StopReason or(@Nullable StopReason earlier) {
    return earlier == null || kind.compareTo(earlier.kind) > 0 ? this : earlier;
  }

  public boolean isFailure() {
    return kind == Kind.FAILED || kind == Kind.BLOCKED;
  }
}
