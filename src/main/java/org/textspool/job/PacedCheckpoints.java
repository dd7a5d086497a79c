package org.textspool.job;

import jakarta.batch.api.chunk.AbstractCheckpointAlgorithm;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;

/**
 * Ends a chunk when it is long, or when the next request is not in sight. The wait for that then
 * falls between two chunks, where it holds no transaction and no undeleted file.
 */
@Named("textspoolCheckpoints")
@Dependent
public class PacedCheckpoints extends AbstractCheckpointAlgorithm {
  private static final int MOST_ITEMS = 400;
  private static final long LONGEST_NANOS = 5_000_000_000L;

  /** A chunk writes nothing in its transaction, and one request can outlast any usual time-out. */
  private static final int TRANSACTION_SECONDS = 7 * 24 * 3600;

  @Inject StepContext step;

  private int itemsLeft;
  private long ends;
  private boolean first = true;

  @Override
  public int checkpointTimeout() {
    return TRANSACTION_SECONDS;
  }

  @Override
  public void beginCheckpoint() {
    Worker worker = Worker.of(step);
    boolean ready = false;
    while (!ready) {
      ready = worker.awaitBriefly();
    }
    // First chunks differ in length, or all workers would stop to delete at the same moment.
    itemsLeft = first ? 1 + worker.shard() * 37 % MOST_ITEMS : MOST_ITEMS;
    first = false;
    ends = System.nanoTime() + LONGEST_NANOS * itemsLeft / MOST_ITEMS;
  }

  @Override
  public boolean isReadyToCheckpoint() {
    Worker worker = Worker.of(step);
    return --itemsLeft <= 0
        || System.nanoTime() - ends > 0
        || !worker.awaitBriefly()
        || (worker.hasUnwritten() && !worker.isRequestNext());
  }
}
