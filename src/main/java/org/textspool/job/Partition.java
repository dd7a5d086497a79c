package org.textspool.job;

import jakarta.batch.runtime.context.StepContext;
import org.textspool.delivery.Worker;

/** What the artifacts of one partition share, through their step context. */
record Partition(int number, Worker worker) {
  static Partition of(StepContext step) {
    return (Partition) step.getTransientUserData();
  }
}
