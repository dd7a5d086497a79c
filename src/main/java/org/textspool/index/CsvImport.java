package org.textspool.index;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.textspool.spool.BatchEnqueuer;
import org.textspool.spool.Enqueuer;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;

/** Queues a checked CSV file, once. */
public record CsvImport(Enqueuer enqueuer, CsvFile csv, CsvCheck check) {
  /** Returns how many messages this call queued, which is fewer when it finishes an earlier try. */
  public long run(boolean again, Times times) throws IOException, BadInputException {
    try (BatchEnqueuer batch = new BatchEnqueuer(enqueuer, check.identity())) {
      if (!batch.isCommitted()) {
        Optional<Instant> earlier = batch.queuedAt();
        if (earlier.isPresent() && !again) {
          throw new BadInputException(
              "the same messages were queued at "
                  + times.of(earlier.get())
                  + "; to send them a second time, add --again");
        }
        batch.begin();
        if (!csv.read((line, message, content) -> batch.add(content)).equals(check.identity())) {
          batch.discard();
          throw new BadInputException(
              "the file changed while it was read: try again when it is whole");
        }
        batch.commit();
      }
      return batch.publish();
    }
  }
}
