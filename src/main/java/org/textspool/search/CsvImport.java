package org.textspool.search;

import java.io.IOException;
import java.time.Instant;
import java.util.BitSet;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.ImportEnqueuer;
import org.textspool.spool.ImportId;
import org.textspool.spool.Imports;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;

/**
 * Queues a checked CSV file, once.
 *
 * @param again queue every row, although the same messages were queued before
 */
public record CsvImport(Imports imports, CsvFile csv, CsvCheck check, boolean again, Times times) {
  /**
   * @param id null if nothing was queued
   * @param queued fewer than the messages if this finished an earlier try
   * @param messages fewer than the file has if only those that were taken back were queued
   */
  public record Result(@Nullable ImportId id, long queued, long messages, long segments) {}

  /** The rows are null for all of them. */
  private record Plan(ImportId id, @Nullable BitSet rows) {
    boolean has(int row) {
      return rows == null || rows.get(row);
    }
  }

  public Result run(Enqueuer enqueuer, CsvListener listener) throws IOException, BadInputException {
    try (ImportEnqueuer batch = new ImportEnqueuer(enqueuer, check.identity())) {
      Plan plan = plan();
      if (!imports.isUnfinished(check.identity())) {
        batch.begin(plan.id());
        CsvFile.Rows write =
            (number, message, content) -> {
              if (plan.has(number)) {
                listener.progress(CsvListener.Stage.WRITTEN, batch.add(plan.id(), number, content));
              }
            };
        if (!csv.read(write).equals(check.identity())) {
          batch.discard();
          throw new BadInputException(
              "the file changed while it was read: try again when it is whole");
        }
        batch.commit();
      }
      TextCosts some = new TextCosts();
      if (plan.rows() != null) {
        forEach(plan, some::add);
      }
      long queued = batch.publish(done -> listener.progress(CsvListener.Stage.QUEUED, done));
      ImportId id = imports.idOf(check.identity()).orElse(null);
      return plan.rows() == null
          ? new Result(id, queued, check.messages(), check.segments())
          : new Result(id, queued, some.messages(), some.segments());
    }
  }

  /** Gives the messages that {@link #run} would queue, and refuses what that would refuse. */
  public void preview(IOConsumer<Message> action) throws IOException, BadInputException {
    forEach(plan(), action);
  }

  private void forEach(Plan plan, IOConsumer<Message> action)
      throws IOException, BadInputException {
    csv.read(
        (number, message, content) -> {
          if (plan.has(number)) {
            action.accept(message);
          }
        });
  }

  /** Rows with keys can be queued any number of times, since a run sends each key once. */
  private Plan plan() throws IOException, BadInputException {
    Optional<Instant> earlier = imports.queuedAt(check.identity());
    if (earlier.isEmpty() || again) {
      return new Plan(ImportId.random(), null);
    }
    ImportId id = imports.idOf(check.identity()).orElseGet(ImportId::random);
    BitSet takenBack = imports.takenBack(id);
    if (!takenBack.isEmpty()) {
      return new Plan(id, takenBack);
    }
    if (csv.hasKeys() || imports.isUnfinished(check.identity())) {
      return new Plan(id, null);
    }
    throw new BadInputException(
        "the same messages were queued at "
            + times.of(earlier.get())
            + "; to send them a second time, add --again");
  }
}
