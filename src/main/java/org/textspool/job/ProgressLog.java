package org.textspool.job;

import org.textspool.schedule.RetryState;

/**
 * Passes a run's progress to its observer, one call at a time, and keeps its counts. A console that
 * blocks holds up only those who write here, so the heartbeat and the scheduler never do.
 */
public final class ProgressLog {
  private final Observer observer;
  private final RunStats stats = new RunStats();
  private int sequence;

  public ProgressLog(Observer observer) {
    this.observer = observer;
  }

  public RunStats stats() {
    return stats;
  }

  public void announce(String news) {
    synchronized (observer) {
      observer.announce(news);
    }
  }

  /** For now and for the report, once however often it happens. */
  public void notice(String text) {
    if (stats.addNotice(text)) {
      announce(text);
    }
  }

  /** Gives the message its number in the run, which it keeps over its tries. */
  RetryState started(int shard, RetryState state, String addressee) {
    synchronized (observer) {
      RetryState numbered = state.sequence() == 0 ? state.numbered(++sequence) : state;
      observer.started(shard + 1, numbered.sequence(), addressee);
      return numbered;
    }
  }

  void ended(int shard, RetryState state, String addressee, Outcome outcome, String reason) {
    synchronized (observer) {
      observer.ended(shard + 1, state.sequence(), addressee, outcome, reason);
    }
  }
}
