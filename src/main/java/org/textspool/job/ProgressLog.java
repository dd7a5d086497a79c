package org.textspool.job;

import org.textspool.schedule.RetryState;
import org.textspool.spool.ClaimedFile;

/**
 * Passes a run's progress to its observer, one call at a time. A console that blocks holds up only
 * those who write here, so the heartbeat and the scheduler never do.
 */
public final class ProgressLog {
  private final Observer observer;
  private int sequence;

  public ProgressLog(Observer observer) {
    this.observer = observer;
  }

  public synchronized void announce(String news) {
    observer.announce(news);
  }

  /** Gives the message its number in the run, which it keeps over its tries. */
  synchronized RetryState started(int shard, RetryState state, ClaimedFile file) {
    RetryState numbered = state.sequence() == 0 ? state.numbered(++sequence) : state;
    observer.started(shard + 1, numbered.sequence(), file.addressee());
    return numbered;
  }

  synchronized void ended(
      int shard, RetryState state, ClaimedFile file, Outcome outcome, String reason) {
    observer.ended(shard + 1, state.sequence(), file.addressee(), outcome, reason);
  }
}
