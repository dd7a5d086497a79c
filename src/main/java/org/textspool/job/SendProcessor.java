package org.textspool.job;

import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Parcel;
import org.textspool.delivery.Worker;

/** Sends. Sent messages go on to the writer, deferred ones are filtered, and the rest are skips. */
@Named("textspoolProcessor")
@Dependent
public class SendProcessor implements ItemProcessor {
  @Inject StepContext step;

  @Override
  public @Nullable Object processItem(Object item) throws ShelvedException {
    Worker.Delivery delivery = Partition.of(step).worker().send((Parcel) item);
    return switch (delivery.outcome()) {
      case SENT -> delivery.parcel();
      case DEFERRED, AGAIN -> null;
      case FAILED, HELD -> throw new ShelvedException(delivery.reason());
    };
  }
}
