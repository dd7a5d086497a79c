package org.textspool.schedule;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.routing.Gateway;

/** What a worker has made of a leased message. */
public sealed interface Disposition {
  Disposition DONE = new Done();
  Disposition CHANGED = new Changed();

  /** It has left the queue. */
  record Done() implements Disposition {}

  /** The file is gone or is not what its entry says, so it is to be looked at again. */
  record Changed() implements Disposition {}

  /** No attempt was made, and the file is as it was. */
  record NotBefore(Instant dueAt) implements Disposition {}

  /**
   * It is back in the queue after an attempt.
   *
   * @param name its own, unless a producer had taken that
   * @param state present if it is to be tried again in this run
   */
  record Retry(FileName name, List<Gateway> route, Instant dueAt, @Nullable RetryState state)
      implements Disposition {}
}
