package org.textspool.job;

import jakarta.batch.runtime.context.StepContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.schedule.Disposition;
import org.textspool.schedule.Lease;
import org.textspool.spool.ClaimedFile;

/** What the artifacts of one partition share, through their step context. */
final class Worker {
  /** The longest that a worker waits with sent files undeleted, or without looking for a stop. */
  private static final Duration SHORT_WAIT = Duration.ofMillis(500);

  private final Run run;
  private final int shard;
  private final List<ClaimedFile> sent = new ArrayList<>();
  private @Nullable Lease next;

  Worker(Run run, int shard) {
    this.run = run;
    this.shard = shard;
    run.workerStarted();
  }

  static Worker of(StepContext step) {
    return (Worker) step.getTransientUserData();
  }

  Run run() {
    return run;
  }

  int shard() {
    return shard;
  }

  /**
   * Waits a moment, and answers whether there is a lease for the next message or the run is over.
   */
  boolean awaitBriefly() {
    run.lookForStop();
    if (next == null && !run.isOver()) {
      try {
        next = run.scheduler().take(shard, SHORT_WAIT);
      } catch (InterruptedException e) {
        run.stop(StopReason.STOPPED);
        Thread.currentThread().interrupt();
      }
      if (next == null) {
        run.stopIfDrained();
      }
    }
    return next != null || run.isOver();
  }

  /** Hands over the lease that was waited for. Null once the run is over. */
  @Nullable Lease takeLease() {
    Lease lease = next;
    next = null;
    if (lease != null && run.isOver()) {
      run.scheduler().release(lease, new Disposition.NotBefore(lease.entry().dueAt()));
      return null;
    }
    return lease;
  }

  void addSent(ClaimedFile file) {
    sent.add(file);
  }

  /** Hands over the files that were sent and are not yet deleted. */
  List<ClaimedFile> takeSent() {
    List<ClaimedFile> files = List.copyOf(sent);
    sent.clear();
    return files;
  }
}
