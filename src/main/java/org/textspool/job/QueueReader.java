package org.textspool.job;

import jakarta.batch.api.BatchProperty;
import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Claims and reads message files. It keeps no checkpoint: the directory and the journal are that.
 */
@Named("textspoolReader")
@Dependent
public class QueueReader extends AbstractItemReader {
  @Inject StepContext step;
  @Inject Drains drains;

  @Inject
  @BatchProperty(name = "execution")
  String execution;

  @Inject
  @BatchProperty(name = "worker")
  String worker;

  @Override
  public void open(@Nullable Serializable checkpoint) {
    int number = Integer.parseInt(worker);
    step.setTransientUserData(
        new Partition(number, drains.of(Long.parseLong(execution)).worker(number)));
  }

  @Override
  public @Nullable Object readItem() {
    return Partition.of(step).worker().take();
  }

  @Override
  public void close() {
    if (step.getTransientUserData() instanceof Partition partition) {
      step.setTransientUserData(null);
      partition.worker().close();
    }
  }
}
