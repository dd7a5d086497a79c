package org.textspool.job;

import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.runtime.context.StepContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import org.textspool.delivery.Parcel;
import org.textspool.delivery.Worker;

/** Deletes the files that were sent, and closes their entries in the journal. */
@Named("textspoolWriter")
@Dependent
public class DeletingWriter extends AbstractItemWriter {
  @Inject StepContext step;

  @Override
  public void writeItems(List<Object> items) {
    Worker worker = Partition.of(step).worker();
    items.forEach(item -> worker.delete((Parcel) item));
  }
}
